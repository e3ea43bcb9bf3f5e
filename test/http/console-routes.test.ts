/** The routes that the console needs beyond an agent's, and its own files. */
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { builtFile } from '../../src/platform/built-file.js';
import { DAY, MINUTE } from '../../src/platform/time.js';
import { agentOf, fillLayers } from '../support/layers.js';
import { startService } from '../support/service.js';

it('serves the console to all, under a strict policy, with scripts under 150 kB gzipped', async () => {
  const anyone = (await startService()).as(null);
  const page = await anyone.call('GET', '/console');
  const assets = [...page.text.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path);
  expect([page.headers['content-security-policy'], assets]).toEqual([
    expect.stringMatching(/^default-src 'none'; script-src 'self';/),
    ['console/icon.svg', 'console/app.css', 'console/app.js'],
  ]);
  for (const path of assets) expect((await anyone.call('GET', `/${path}`)).status).toBe(200);
  expect([
    (await anyone.call('GET', '/console/')).headers.location,
    (await anyone.call('GET', '/console/..%2Fapp.js')).status,
  ]).toEqual(['../console', 401]);
  expect(gzipSync(readFileSync(builtFile('console/app.js'))).length).toBeLessThan(150_000);
});

it('tells any credential what it allows', async () => {
  const key = await (
    await startService()
  ).withKey({ scopes: ['erase'], teams: { desk: 'read' }, layers: ['facts'], userId: 'anna' });
  expect(await key.ok('GET', '/me')).toEqual({
    tenant: 'default',
    agent: 'agent',
    scopes: ['erase'],
    teams: { desk: 'read' },
    layers: ['facts'],
    userBound: true,
    root: false,
  });
});

it('counts the kinds of personal data that are held, by value and not by spelling', async () => {
  const service = await startService();
  const inventory = (client = service) => client.ok('GET', '/inventory?userId=anna');
  const states = [(await inventory()).state];
  await service.remember('Write to me@example.org or ME@example.org, or you@example.org');
  await service.remember('Call +44 20 7946 0958', { ttlSeconds: 1 });
  await service.remember('A note', { team: 'desk' });
  service.pass(1000);
  expect([
    await inventory(),
    (await inventory(await agentOf(service, 'outsider', 'read', { teams: {} }))).teams,
  ]).toEqual([
    {
      state: 'stored',
      suppressed: false,
      categories: [],
      values: [{ type: 'EMAIL', count: 2 }],
      teams: ['desk'],
      held: false,
      records: { readable: 2, private: 0, otherTeams: 0, proposed: 0, work: 0, kept: 0 },
    },
    [],
  ]);
  service.down.add('graph');
  await service.post('/erasures', { suppress: true });
  expect([...states, await inventory()]).toMatchObject([
    'unknown',
    { state: 'being_erased', suppressed: true, values: [] },
  ]);
});

it('lists open erasures oldest first and completed ones newest first, and shows what each store still holds', async () => {
  const service = await startService();
  for (const reference of ['a', 'b', 'c', 'd', 'e']) {
    await service.remember('I live in Lyon', { userId: reference });
    if (reference === 'd') service.down.add('vector');
    await service.post('/erasures', { userId: reference, reference });
    service.pass(DAY);
  }
  async function listed(status: string) {
    const first = await service.ok('GET', `/erasures?status=${status}&limit=1`);
    return [
      ...first.items,
      ...(await service.ok('GET', `/erasures?status=${status}&cursor=${first.nextCursor}`)).items,
    ];
  }
  const open = await listed('open');
  expect([...open, ...(await listed('completed'))].map(({ reference }) => reference).join('')).toBe('decba');
  const { progress } = await service.ok('GET', `/erasures/${open[0].id}`);
  expect([
    progress.keyDestroyed,
    progress.stores.map(({ store, count }) => `${store} ${count}`).slice(0, 4),
  ]).toEqual([true, ['ledger 2', 'vault 0', 'graph 0', 'vector null']]);
  const other = await service.withKey({ tenant: 'acme', scopes: ['erase'] });
  expect([
    (await other.ok('GET', '/erasures')).items,
    (await other.call('GET', `/erasures?cursor=${open[0].id}`)).status,
  ]).toEqual([[], 400]);
});

it('reports the backlog, with counts for the root key alone', async () => {
  const service = await startService();
  await service.sweep();
  service.embedder.down = true;
  await service.remember('Some words', { ttlSeconds: 1 });
  service.pass(MINUTE);
  const [at, due] = ['2026-06-15T12:00:00.000Z', '2026-06-15T12:00:01.000Z'];
  expect([
    await service.ok('GET', '/status'),
    (await (await service.withKey({ scopes: ['audit:read'] })).ok('GET', '/status')).sweeper,
  ]).toEqual([
    {
      jobs: expect.any(Array),
      outbox: [
        { target: 'graph', count: 0, since: null },
        { target: 'vector', count: 1, since: at },
      ],
      sweeper: { count: 1, since: due, lastRunAt: at },
    },
    { count: null, since: due, lastRunAt: at },
  ]);
});

it('reads the trail newest first, and checks its chain', async () => {
  const service = await startService();
  for (const text of ['One thing', 'Another', 'A third']) await service.remember(text);
  const first = await service.ok('GET', '/audit?order=newest&limit=2');
  const rest = await service.ok('GET', `/audit?order=newest&cursor=${first.nextCursor}`);
  expect([
    [...first.items, ...rest.items].map(({ seq }) => seq),
    await service.ok('GET', '/audit/verification'),
  ]).toEqual([
    [3, 2, 1],
    { agedOut: 0, verified: 3, brokenAt: null, fault: null, head: first.items[0].hash },
  ]);
});

it('explains what a recall masked, and why it took its route', async () => {
  const service = await startService();
  await service.remember('I live in Lyon, write to me@example.org');
  const explain = async (query: string, rest = {}) =>
    (await service.recall(query, { explain: true, ...rest })).explain;
  expect([
    await explain('Where do I live?'),
    await explain('What did I send to me@example.org?', { intent: 'historical_context' }),
    (await service.recall('Hi')).explain,
  ]).toMatchObject([
    {
      odds: [{ intent: 'factual_recall' }, {}, {}],
      reasons: expect.arrayContaining([expect.stringContaining('graph had an answer')]),
    },
    {
      maskedQuery: 'What did I send to [EMAIL_1]?',
      spans: [{ start: 19, end: 33, type: 'EMAIL' }],
      reasons: ['The request chose the route.', 'History was searched.'],
    },
    undefined,
  ]);
});

it('counts each record of the export once, by why the caller can or cannot list it', async () => {
  const service = await startService();
  const { ids, owner } = await fillLayers(service);
  await service.post('/holds', {});
  await owner.remove(`/facts/${ids.fact}`);
  const inventoryFor = async (scopes: string[]) =>
    (await service.withKey({ scopes })).ok('GET', '/inventory?userId=anna');

  const { held, records } = await inventoryFor(['memory:read', 'erase']);
  expect([held, records]).toMatchObject([true, { private: 1, kept: 1 }]);
  const exported = (await service.export()).filter(
    ({ type }) => !/^(header|hold|value|audit|end)$/.test(type),
  );
  expect(Object.values(records).reduce((a: number, b: number) => a + b)).toBe(exported.length);
  expect(Object.keys(await inventoryFor(['memory:read']))).not.toContain('held');
});

it('shows what would go with a record, and deletes nothing', async () => {
  const service = await startService();
  const [twice, once] = [await service.remember('I live in Lyon'), await service.remember('I work at Acme')];
  await service.remember('I live in Lyon.');
  const going = async ({ id }) =>
    (await service.ok('GET', `/records/${id}/dependents?userId=anna`)).facts.map(({ value }) => value);
  expect([await going(twice), await going(once), (await service.list('/facts')).length]).toEqual([
    [],
    ['Acme'],
    2,
  ]);
  await service.remember('Some words', { userId: 'ben' });
  expect((await service.call('GET', `/records/${once.id}/dependents?userId=ben`)).status).toBe(404);
});

it("finds who saw a user's values, also through a team, and after the user is erased", async () => {
  const service = await startService();
  await service.remember('Write to me@example.org');
  await service.remember('She wants a call', { team: 'desk' });
  await service.remember('He wants none', { team: 'desk', userId: 'ben' });
  await (await agentOf(service, 'through-team')).ok('GET', '/memories?team=desk&reveal=true');
  await (await agentOf(service, 'masked')).ok('GET', '/memories?team=desk');
  await (await agentOf(service, 'exporter')).export();
  const seenBy = async (query: string) => [
    ...new Set(
      (await service.ok('GET', `/audit?actions=reveal,export&${query}`)).items.map(({ agent }) => agent),
    ),
  ];
  expect(await seenBy('userId=anna')).toEqual(['through-team', 'exporter']);

  const { id } = await service.post('/erasures', {});
  const { ref } = await service.ok('GET', `/requests/${id}`);
  expect(await seenBy(`space=${ref}`)).toEqual(['through-team', 'exporter']);
  expect((await service.call('GET', '/audit?actions=reveal,peek')).status).toBe(400);
});

it('a repeated erasure says that it matched nobody, and names the one that did', async () => {
  const service = await startService();
  await service.remember('Some words');
  const erase = (reference: string) => service.post('/erasures', { reference });
  const first = await erase('DSR-1');
  expect((await erase('DSR-1')).notice).toContain(`An earlier request with this reference, ${first.id}`);
  expect((await erase('DSR-2')).notice).not.toContain(first.id);
});

it('/ leads anyone to the console and the reference', async () => {
  const { status, text } = await (await startService()).as(null).call('GET', '/');
  expect([status, text]).toEqual([200, expect.stringMatching(/href="console".*href="docs"/s)]);
});
