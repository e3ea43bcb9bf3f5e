import { expect, it } from 'vitest';
import { dueAfter } from '../../src/cases/details.js';
import { verifyReceipt } from '../../src/forget/erasure/receipts.js';
import { idsOf } from '../../src/platform/lists.js';
import { DAY, HOUR, toIso } from '../../src/platform/time.js';
import { startService } from '../support/service.js';

const listed = async (service, query = '') => (await service.ok('GET', `/requests?${query}`)).items;

it('gives a second erasure under the same hold its own reference and receipt, and takes a repeat for a retry', async () => {
  const service = await startService();
  await service.remember('I live in Lyon');
  const hold = await service.post('/holds', {});
  const asked: { id: string; status: string }[] = [];
  for (const reference of ['DSR-1', 'DSR-2', 'DSR-1', 'DSR-2'])
    asked.push(await service.post('/erasures', { reference }));
  expect([asked.map(({ status }) => status), idsOf(asked.slice(2))]).toEqual([
    ['held', 'held', 'held', 'held'],
    idsOf(asked.slice(0, 2)),
  ]);
  expect([await listed(service, 'status=open'), await listed(service, 'reference=%20dsr-2')]).toMatchObject([
    { length: 2 },
    [{ id: asked[1].id, status: 'held' }],
  ]);

  await service.ok('DELETE', `/holds/${hold.id}`);
  const receipts = [];
  for (const { id } of asked.slice(0, 2)) {
    const { receipt } = await service.ok('GET', `/erasures/${id}`);
    receipts.push((await verifyReceipt(receipt.jws, service.services.signer.publicKeys))['receipt']);
  }
  expect(receipts[0]).toMatchObject({ id: asked[0].id, reference: 'DSR-1', users: 1, keyDestroyed: true });
  expect(receipts[1]).toEqual({ ...receipts[0], id: asked[1].id, reference: 'DSR-2' });
});

it.each([
  ['2026-06-15T12:00:00.000Z', '2026-07-15T12:00:00.000Z'],
  ['2027-01-31T00:00:00.000Z', '2027-02-28T00:00:00.000Z'],
  ['2026-12-31T23:00:00.000Z', '2027-01-31T23:00:00.000Z'],
])('a request received at %s is due at %s', (received, due) => {
  expect(toIso(dueAfter(Date.parse(received)))).toBe(due);
});

it('lists every kind of request in pages, and summarises each month, as CSV too', async () => {
  const service = await startService();
  for (const userId of ['anna', 'ben']) await service.remember('Write to me@example.org', { userId });
  await service.remember('Brief', { userId: 'cleo', ttlSeconds: 1 });
  await service.remove(`/memories/${(await service.remember('Unwanted')).id}`);
  for (const text of ['[EMAIL_1]', 'no token']) await service.unmask(text);
  await service.post('/holds', { userId: 'ben' });
  for (const ask of [
    () => service.export({ reference: 'DSR-1', receivedAt: '2026-05-02' }),
    () => service.post('/restrictions', { receivedAt: '2026-06-15T10:00:00Z' }),
    () => service.post('/deletions', { tag: 'none' }),
    () => service.post('/erasures', { userId: 'ben', reference: '=DSR-2' }),
  ]) {
    await ask();
    service.pass(HOUR);
  }
  await service.sweep();
  expect(
    (await service.call('POST', '/erasures', { userId: 'anna', receivedAt: '2026-07-01' })).body.field,
  ).toBe('receivedAt');

  const first = await service.ok('GET', '/requests?limit=3');
  const all = [...first.items, ...(await listed(service, `cursor=${first.nextCursor}`))];
  expect(
    all.map(({ kind, status, overdue, dueAt }) => `${kind} ${status} ${overdue} ${dueAt.slice(0, 10)}`),
  ).toEqual([
    'erasure held false 2026-07-15',
    'deletion completed false 2026-07-15',
    'restriction completed false 2026-07-15',
    'export completed true 2026-06-02',
  ]);
  expect(await listed(service, 'status=overdue')).toEqual([]);
  service.pass(31 * DAY);
  expect(await listed(service, 'status=overdue')).toMatchObject([{ reference: '=DSR-2' }]);

  const { months } = await service.ok('GET', '/requests/summary');
  expect([months.length, ...months.slice(-3)]).toMatchObject([
    12,
    { month: '2026-05', requests: 1, kinds: { export: 1 }, overdue: 1, medianHours: 1068 },
    {
      month: '2026-06',
      requests: 3,
      open: 1,
      overdue: 1,
      medianHours: 1.5,
      longestHours: 3,
      reveals: 1,
      expiries: 1,
    },
    { month: '2026-07', requests: 0, medianHours: null },
  ]);
  expect(
    (await service.ok('GET', '/requests/summary?month=2026-06&format=csv')).split('\r\n').slice(1),
  ).toEqual(['"2026-06",3,1,0,1,0,0,0,0,1,1,1,1.5,3,1,1', '']);
});

it('warns of a reference that is personal data, and not of a case number', async () => {
  const service = await startService();
  await service.remember('Hello', { userId: 'u-4471', knownValues: ['Zorvex'] });
  const warned = async (reference: string) =>
    (await service.post('/erasures', { userId: 'u-4471', reference, dryRun: true })).warnings?.[0].code;
  for (const reference of [
    'odile@example.org',
    'call +44 20 7946 0958',
    'Request of Odile Marchand',
    'zorvex/1',
    'DSR u-4471',
  ])
    expect([reference, await warned(reference)]).toEqual([reference, 'personal_reference']);
  for (const reference of [
    'DSR-1881',
    'CASE-17',
    'GDPR/2026/0042',
    'ticket #88123',
    'ZD 20260615-7',
    '6f1c0a52-9d1e-4c7a-8f3b-2a5d7e9c1b40',
  ])
    expect([reference, await warned(reference)]).toEqual([reference, undefined]);
  for (const url of ['/holds', '/restrictions', '/erasures'])
    expect((await service.post(url, { userId: 'u-4471', reference: 'Zorvex' })).warnings).toHaveLength(1);
});

it('lists suppressions with their references, and lifts one by its id', async () => {
  const service = await startService();
  const erasure = await service.post('/erasures', { reference: 'DSR-1', suppress: true });
  const { items } = await service.ok('GET', '/suppressions');
  expect(items).toMatchObject([{ erasureId: erasure.id, reference: 'DSR-1', since: erasure.requestedAt }]);
  await service.ok('DELETE', `/suppressions/${items[0].id}`);
  await service.remember('Back again');
  expect((await service.ok('GET', '/suppressions')).items).toEqual([]);
});
