import { describe, expect, it } from 'vitest';
import { verifyReceipt } from '../../src/forget/erasure/receipts.js';
import { indexTenant, updatePeopleIndex } from '../../src/indexing/people/update-index.js';
import { DAY } from '../../src/platform/time.js';
import { DESK, times } from '../support/layers.js';
import { holdNext, startService } from '../support/service.js';

const ODILE =
  'My name is Odile Marchand. My email is odile@example.org and my phone number is +33 6 12 34 56 78';
const whoIn = ({ items }) => items.map(({ userId, relation }) => `${userId} ${relation}`);

async function withPeople() {
  const service = await startService();
  await service.remember(ODILE, { userId: 'U-42' });
  await service.remember('Please copy in Odile@Example.org', { userId: 'ben' });
  await service.remember('My sister is called Odile Marchand', { userId: 'cleo' });
  await service.remember('Escalate to odile@example.org', DESK);
  await service.remember('Nothing about her', { userId: 'dan' });
  return service;
}

it('finds a person by any spelling of any value, and says whose it is', async () => {
  const service = await withPeople();
  for (const value of [
    'odile@example.org',
    '  ODILE@example.ORG\n',
    'Odile <odile@example.org>',
    'mailto:odile@example.org',
    'odile [at] example [dot] org',
  ]) {
    const found = await service.search(value);
    expect([value, whoIn(found), found.teams, found.complete]).toEqual([
      value,
      ['U-42 own', 'ben unknown'],
      [{ team: 'desk', records: 1, match: 'exact', types: ['EMAIL'] }],
      true,
    ]);
  }
  for (const value of ['06 12 34 56 78', '0033612345678', '33612345678', '+33 (0)6.12.34.56.78'])
    expect([value, whoIn(await service.search(value))]).toEqual([value, ['U-42 own']]);
  for (const value of ['odile marchand', 'MARCHAND, Odile', 'Ódile Marchand'])
    expect([value, whoIn(await service.search(value))]).toEqual([value, ['U-42 own', 'cleo someone_else']]);
  expect((await service.search('Marchand')).items.map(({ match }) => match)).toEqual(['partial', 'partial']);
  expect(whoIn(await service.search(' u-42 '))).toEqual(['U-42 user_id']);

  for (const value of ['o.dile@example.org', '+34 612 34 56 78', 'Odile Dupont', 'example.org', '*'])
    expect([value, await service.search(value)]).toMatchObject([
      value,
      { items: [], teams: [], notice: expect.stringContaining('Nobody') },
    ]);
});

it('lists a bare surname as a partial match, unless the vault knows whose it is, and warns of several owners', async () => {
  const service = await startService();
  await service.remember('I spoke to Mrs Lindqvist', { userId: 'ben' });
  await service.remember('My sister is called Anna Lindqvist. Ask for Mrs Lindqvist', { userId: 'cleo' });
  expect((await service.search('Greta Lindqvist')).items).toMatchObject([
    { userId: 'ben', match: 'partial' },
  ]);
  for (const userId of ['ben', 'cleo']) await service.remember('My email is family@example.org', { userId });
  expect((await service.search('family@example.org')).notice).toContain('Several users');
});

it('finds a Russian name in another case', async () => {
  const service = await startService();
  await service.remember('Передайте Анне Смирновой, что счёт готов');
  expect((await service.search('Анна Смирнова')).items).toMatchObject([
    { userId: 'anna', match: 'exact', records: 1 },
  ]);
});

it('stays within its tenant, is audited without the value, and is closed to a key for one user', async () => {
  const service = await withPeople();
  const [acme, bound] = [
    await service.withKey({ tenant: 'acme', scopes: ['erase'] }),
    await service.withKey({ userId: 'U-42', scopes: ['erase'] }),
  ];
  const { ref } = (await service.search('odile@example.org')).items[0];
  expect((await acme.search('odile@example.org')).items).toEqual([]);
  expect((await acme.call('POST', '/erasures', { ref })).status).toBe(404);
  for (const [method, url, body] of [
    ['POST', '/people/search', { value: 'odile@example.org' }],
    ['GET', '/people'],
    ['GET', '/requests'],
    ['GET', '/requests/summary'],
    ['GET', '/suppressions'],
    ['POST', '/people/merge', { from: 'ben', into: 'U-42' }],
    ['POST', '/deletions', { value: 'odile@example.org', everywhere: true }],
    ['POST', '/retention', {}],
  ] as const)
    expect([url, (await bound.call(method, url, body)).status]).toEqual([url, 403]);
  const [entry] = (await service.ok('GET', '/audit?action=person.search')).items;
  expect([entry.ids.length, entry.ids.includes(ref)]).toEqual([3, true]);
});

it('no longer finds a value that was deleted, has expired or was erased', async () => {
  const service = await startService();
  const { id } = await service.remember('Write to me@example.org');
  await service.remember('Write to me@example.org', { userId: 'ben', ttlSeconds: 60 });
  await service.remember('Write to me@example.org', { userId: 'cleo' });
  expect((await service.search('me@example.org')).items).toHaveLength(3);
  await service.remove(`/memories/${id}`);
  await service.post('/erasures', { userId: 'cleo' });
  service.pass(DAY);
  expect((await service.search('me@example.org')).items).toEqual([]);
});

it('pages through many matches', async () => {
  const service = await startService();
  for (const userId of times(5, (i) => `user-${i}`))
    await service.mask('Write to me@example.org', { userId });
  const first = await service.search('me@example.org', { limit: 3 });
  const second = await service.search('me@example.org', { limit: 3, cursor: first.nextCursor });
  expect([new Set([...whoIn(first), ...whoIn(second)]).size, second.nextCursor]).toEqual([5, null]);
});

describe('the index', () => {
  const proposed = async ({ stores, services }, term: string) =>
    stores.keys.people.spacesIn('default', [[(await services.tenants.cipher('default')).bucket(term)]]);

  it("goes with a user's key, even if it was being written just then", async () => {
    const service = await startService();
    await service.remember('Write to me@example.org');
    await updatePeopleIndex(service.services);
    expect(await proposed(service, 'value me@example.org')).toHaveLength(1);
    await service.remember('Or to me@example.com');
    const { reached, release } = holdNext(service, 'keys.people.put');
    const indexing = updatePeopleIndex(service.services);
    await reached;
    await service.post('/erasures', {});
    release();
    await indexing;
    for (const term of ['value me@example.org', 'value me@example.com', 'user anna'])
      expect(await proposed(service, term)).toEqual([]);
  });

  it('only proposes: a space that shares a bucket by chance is not a match', async () => {
    const service = await startService();
    await service.remember('Write to me@example.org');
    await updatePeopleIndex(service.services);
    const bucket = (await service.services.tenants.cipher('default')).bucket('value other@example.org');
    await service.stores.keys.people.put([
      { tenant: 'default', space: (await service.spaceOf()).id, version: 99, buckets: [bucket] },
    ]);
    expect([
      await proposed(service, 'value other@example.org'),
      (await service.search('other@example.org')).items,
    ]).toEqual([[expect.any(String)], []]);
  });

  it('takes new values even if the ledger has fallen behind it', async () => {
    const service = await startService();
    await service.remember('Hello');
    await service.stores.keys.people.put([
      { tenant: 'default', space: (await service.spaceOf()).id, version: 99, buckets: [] },
    ]);
    await service.remember('Write to me@example.org');
    expect((await service.search('me@example.org')).items).toHaveLength(1);
  });

  it('resumes where it was interrupted, and counts what remains', async () => {
    const service = await startService();
    for (const userId of times(103, (i) => `user-${i}`)) await service.mask('me@example.org', { userId });
    expect(await indexTenant(service.services, 'default', () => false)).toEqual({ count: 3, unreadable: [] });
    expect(await service.stores.ledger.spaces.unindexed('default', '', 200)).toHaveLength(3);
    expect(await service.search('me@example.org', { limit: 1 })).toMatchObject({ complete: true });
  });

  it('makes a search say that it is incomplete, and stops a deletion everywhere, while a user cannot be read', async () => {
    const first = await startService();
    for (const userId of ['anna', 'ben']) await first.remember('Write to me@example.org', { userId });
    await first.stores.keys.destroy({ kind: 'space', id: (await first.spaceOf('ben')).id });
    const service = await startService({ dataDir: first.dataDir });
    expect(await service.search('me@example.org')).toMatchObject({
      complete: false,
      notice: expect.stringMatching(/incomplete.*whose key is missing: 1/),
      items: [{ userId: 'anna' }],
    });
    expect(
      (await service.call('POST', '/deletions', { value: 'me@example.org', everywhere: true })).body.code,
    ).toBe('search_incomplete');
    expect(
      (await service.ok('POST', '/deletions', { before: '2030-01-01', everywhere: true, dryRun: true }))
        .status,
    ).toBe('preview');
    expect((await service.post('/erasures', { userId: 'nobody' })).notice).toContain(
      'cannot be searched yet',
    );
  });
});

describe('a request that matches nobody', () => {
  it('says so first, in the reply and in the signed receipt, and points to the search', async () => {
    const service = await withPeople();
    const request = { userId: 'odile@example.org' };
    const [preview, erasure] = [
      await service.post('/erasures', { ...request, dryRun: true }),
      await service.post('/erasures', request),
    ];
    const deletion = await service.post('/deletions', { ...request, tag: 'x' });
    const signed = JSON.parse(Buffer.from(erasure.receipt.jws.split('.')[1], 'base64url').toString());
    for (const reply of [preview, erasure, erasure.receipt, signed, deletion, deletion.receipt])
      expect(Object.entries(reply)[0]).toEqual([
        'notice',
        expect.stringMatching(/^No user has this id.*still stored.*people\/search/),
      ]);
    expect(await verifyReceipt(erasure.receipt.jws, service.services.signer.publicKeys)).toMatchObject({
      receipt: { version: 2, users: 0 },
    });
    expect(JSON.stringify([erasure, signed])).not.toContain('odile');
    expect((await service.post('/erasures', { userId: 'U-42 ', dryRun: true })).notice).toContain(
      'like the id of a stored user',
    );
  });

  it('tells a key for one user nothing of the others', async () => {
    const service = await withPeople();
    const bound = await service.withKey({ userId: 'odile@example.org', scopes: ['erase'] });
    expect((await bound.post('/erasures', { userId: 'odile@example.org' })).notice).toBe(
      'No user has this id, so nothing was erased.',
    );
  });

  it('is not what a real erasure says', async () => {
    const service = await withPeople();
    const erasure = await service.post('/erasures', { userId: 'dan' });
    expect(JSON.stringify(erasure)).not.toContain('notice');
    expect(await verifyReceipt(erasure.receipt.jws, service.services.signer.publicKeys)).toMatchObject({
      receipt: { version: 1 },
    });
  });
});

describe('a ref', () => {
  it('serves for a user whose id is not known, on every compliance route', async () => {
    const service = await startService();
    const own = await service.withKey({ userId: 'anna', scopes: ['memory:write'] });
    const { id } = await own.remember('Write to me@example.org', { userId: undefined });
    const [{ userId, ref }] = (await service.search('me@example.org')).items;
    expect(userId).toBeNull();

    await service.ok('PATCH', `/memories/${id}`, { ref, text: 'Write to you@example.org' });
    const hold = await service.ok('POST', '/holds', { ref });
    expect([
      (await service.ok('GET', `/holds?withUsers=true&ref=${ref}`)).items,
      (await service.ok('GET', `/inventory?ref=${ref}`)).state,
      (await service.ok('GET', `/audit?ref=${ref}`)).items[0].space,
      await service.ok('GET', `/export?ref=${ref}&format=html`),
      (await service.ok('POST', '/deletions', { ref, tag: 'none' })).notice,
    ]).toEqual([
      [{ ...hold, userId: null, ref }],
      'stored',
      ref,
      expect.stringContaining('Write to'),
      undefined,
    ]);
    await service.ok('DELETE', `/holds/${hold.id}`);
    expect((await service.ok('POST', '/erasures', { userId: ref })).receipt.users).toBe(1);
    expect((await service.call('POST', '/erasures', { ref })).body.code).toBe('not_found');
  });

  it("deletes one of the user's memories or facts, and no other user's", async () => {
    const service = await startService();
    const { id } = await service.remember('I live in Lyon');
    const other = await service.remember('I like trains', { userId: 'ben' });
    const [{ id: ref }, [fact]] = [await service.spaceOf(), await service.list('/facts')];
    const bound = await service.withKey({ userId: 'ben', scopes: ['memory:write'] });
    expect([
      (await bound.call('DELETE', `/memories/${id}?ref=${ref}`)).status,
      (await service.call('DELETE', `/memories/${other.id}?ref=${ref}`)).status,
      (await service.call('DELETE', `/facts/${fact.id}?ref=${ref}`)).status,
      (await service.call('DELETE', `/memories/${id}?ref=${ref}`)).status,
    ]).toEqual([404, 404, 204, 204]);
    expect(await service.list('/memories')).toEqual([]);
  });

  it("does not let a key for one user reach another, and loses to a user's real id", async () => {
    const service = await startService();
    await service.remember('Mine');
    const { id: ref } = await service.spaceOf();
    const bound = await service.withKey({ userId: 'ben', scopes: ['erase'] });
    expect([
      (await bound.call('POST', '/erasures', { ref })).status,
      (await bound.call('POST', '/erasures', { userId: ref })).status,
    ]).toEqual([404, 403]);
    await service.remember('A namesake of the ref', { userId: ref });
    await service.post('/erasures', { userId: ref });
    expect(await service.list('/memories')).toHaveLength(1);
  });
});

it('lists users in pages, with counts, activity and standing, and learns an id from a later write', async () => {
  const service = await startService();
  await (
    await service.withKey({ userId: 'anna', scopes: ['memory:write'] })
  ).remember('I live in Lyon', { userId: undefined });
  await service.post('/tasks', { userId: 'ben', goal: 'Go' });
  await service.remember('For the team alone', DESK);
  await service.post('/holds', { userId: 'ben' });
  await service.post('/erasures', { userId: 'ben', suppress: true });
  service.pass(DAY);
  await service.recall('Where do I live?');

  const first = await service.ok('GET', '/people?limit=1');
  const second = await service.ok('GET', `/people?limit=1&cursor=${first.nextCursor}`);
  expect([
    [...first.items, ...second.items].toSorted((a, b) => a.others - b.others),
    second.nextCursor,
  ]).toMatchObject([
    [
      {
        userId: null,
        memories: 1,
        facts: 1,
        others: 0,
        state: 'stored',
        held: false,
        lastActiveAt: '2026-06-16T12:00:00.000Z',
      },
      {
        userId: 'ben',
        others: 1,
        state: 'being_erased',
        held: true,
        suppressed: true,
        lastActiveAt: '2026-06-15T12:00:00.000Z',
      },
    ],
    null,
  ]);
  await service.remember('Again');
  expect(whoIn(await service.search('ANNA'))).toEqual(['anna user_id']);
  expect((await service.ok('GET', '/people?only=held')).items).toMatchObject([{ userId: 'ben' }]);
});
