import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { verifyChains } from '../../src/audit/verify.js';
import { systemCaller } from '../../src/auth/permissions.js';
import { eventOf } from '../../src/domain/audit.js';
import { startService } from '../support/service.js';

it('records who did what to which ids, when, under which trace', async () => {
  const service = await startService();
  const agent = await service.withKey({ agent: 'support', scopes: ['memory:read', 'memory:write'] });
  const { id } = await agent.remember('The router was restarted');
  const traceId = '4bf92f3577b34da6a3ce929d0e0e4736';
  const body = { userId: 'anna', query: 'router', intent: 'historical_context' };
  expect(
    (await agent.call('POST', '/recall', body, { traceparent: `00-${traceId}-00f067aa0ba902b7-01` })).body
      .traceId,
  ).toBe(traceId);

  const space = (await service.spaceOf()).id;
  expect(await service.list('/audit')).toMatchObject([
    { action: 'memory.write', agent: 'support', ids: [id], space, at: '2026-06-15T12:00:00.000Z' },
    { action: 'recall', agent: 'support', ids: [id], space, traceId },
  ]);
  await service.post('/erasures', {});
  const { items } = await service.ok('GET', '/audit');
  expect(items.map(({ action }) => action)).toEqual([
    'key.create',
    'memory.write',
    'recall',
    'erasure.request',
    'erasure.complete',
  ]);
  expect(await verifyChains(service.services)).toMatchObject([{ verified: 5, brokenAt: null }]);
});

it('reveals nothing that it could not first put on the record', async () => {
  const service = await startService();
  await service.remember('Write to me@example.org');
  await service.list('/memories', { reveal: true });
  expect(await service.stores.ledger.audit.list('default', { action: 'reveal', limit: 9 })).toHaveLength(1);

  service.stores.ledger.audit.append = () => Promise.reject(new Error('broken'));
  const replies = [
    await service.call('GET', '/memories?userId=anna&reveal=true'),
    await service.call('POST', '/unmask', { userId: 'anna', text: '[EMAIL_1]' }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([500, 500]);
});

it("filters by user, agent, action, time and trace, and finds an erased user's entries by their space", async () => {
  const service = await startService();
  const agent = await service.withKey({ agent: 'support', scopes: ['memory:write'] });
  await agent.remember('Some words');
  service.pass(1000);
  const { headers } = await service.call('POST', '/memories', { userId: 'ben', text: 'Some words' });
  const space = (await service.spaceOf()).id;
  const seqs = async (filter: Record<string, string>) =>
    (await service.ok('GET', `/audit/export?${new URLSearchParams(filter).toString()}`)).map(
      ({ seq }) => seq,
    );
  const second = '2026-06-15T12:00:01Z';
  const filters = [
    { userId: 'anna' },
    { agent: 'support' },
    { action: 'key.create' },
    { after: second },
    { before: second },
    { traceId: headers['memveil-trace-id'] },
  ];
  expect(await Promise.all(filters.map(seqs))).toEqual([[2], [2], [1], [3], [1, 2], [3]]);
  await service.post('/erasures', {});
  expect([await seqs({ userId: 'anna' }), await seqs({ space })]).toEqual([[], [2, 4, 5]]);
});

it('exports CSV in which no cell can run as a formula, however many entries there are', async () => {
  const service = await startService();
  const hostile = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1', '＝1', 'a",=1', 'a;=1\n=2'];
  const events = Array.from({ length: 1200 }, (_, i) => {
    const text = hostile[i % hostile.length];
    return {
      ...eventOf(systemCaller('cli', 'default'), 'mask', null, [text], 0),
      agent: text,
      credential: text,
    };
  });
  await service.stores.ledger.audit.append(events);
  const [header, ...rows] = parse(await service.ok('GET', '/audit/export?format=csv'), { bom: true });
  expect([header.length, rows.length, rows[0][3]]).toEqual([9, 1200, "'=1+1"]);
  expect(rows.flat().filter((cell) => /^[=+\-@\t\r＝]/.test(cell))).toEqual([]);
});
