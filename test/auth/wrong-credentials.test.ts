import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { hasScope, SCOPES, type Scope } from '../../src/domain/access.js';
import { fillLayers } from '../support/layers.js';
import { documentedRoutes, everyRoute, makeAdminThings, send, type Row } from '../support/routes.js';
import { startService } from '../support/service.js';

const OPEN = ['GET /.well-known/jwks.json', 'GET /healthz', 'GET /openapi.json', 'GET /readyz'];
const SECRET = 'marmalade';

async function setUp() {
  const service = await startService();
  const world = await fillLayers(service, { said: `the ${SECRET} order`, sessionId: randomUUID() });
  const made = await makeAdminThings(service, 'anna');
  const scopes = await documentedRoutes(service);
  const rows = everyRoute(world, made);
  /** A key that differs from the owner's only in `wrong`. */
  const keyWith = (wrong: object) =>
    service.withKey({ agent: 'owner', scopes: SCOPES, teams: { desk: 'write' }, ...wrong });
  const holdings = async () => [
    (await service.export()).filter(({ type }) => type !== 'audit' && type !== 'end'),
    (await service.ok('GET', '/holds')).items.filter(({ id }) => id === made.hold),
    (await service.ok('GET', '/keys')).items.filter(({ id }) => id === made.key),
  ];
  const ids = [...Object.values(world.ids), ...Object.values(made)];
  return {
    service,
    world,
    rows,
    scopes,
    keyWith,
    holdings,
    ids,
    // The caller chooses a trace's id. After attaching a decision, the caller has its own trace with that id.
    closed: rows
      .filter(({ route }) => !OPEN.includes(route))
      .toSorted((a, b) => Number(b.route === 'GET /traces/{id}') - Number(a.route === 'GET /traces/{id}')),
  };
}

/** A caller may read its own writes, so this caller writes different content. */
const harmless = (row: Row): Row => JSON.parse(JSON.stringify(row).replaceAll(SECRET, 'turnip'));

/** The caller gets no content and no ids. An id that exists is refused exactly like an id that does not. */
async function expectNothingShown(client, row: Row, ids: string[]) {
  const own = row.input?.sessionId ? { ...row, input: { ...row.input, sessionId: 'its own' } } : row;
  const reply = await send(client, harmless(own));
  const named = JSON.stringify(row.input ?? {});
  expect([
    row,
    [SECRET, ...ids].filter((item) => !named.includes(item) && reply.text.includes(item)),
  ]).toEqual([row, []]);
  if (row.id !== undefined && !row.route.endsWith('/decisions')) {
    const invented = await send(client, harmless({ ...own, id: row.id.replace(/[\da-f]/g, '7') }));
    expect([row, reply.status >= 400, reply.status, reply.body.detail]).toEqual([
      row,
      true,
      invented.status,
      invented.body.detail,
    ]);
  }
  return reply.status;
}

it('the table has every route of the OpenAPI document, and the right credential passes each', async () => {
  const { service, world, rows, scopes } = await setUp();
  expect([...new Set(rows.map(({ route }) => route))].toSorted()).toEqual([...scopes.keys()].toSorted());
  expect([...scopes].flatMap(([route, scope]) => (scope ? [] : route)).toSorted()).toEqual(OPEN);
  for (const row of rows) {
    const { status, text } = await send(row.root ? service : world.owner, row);
    expect(status, `${row.route} ${text}`).toBeLessThan(300);
  }
});

it('with no key, or an unknown one, every route but the open ones is a 401', async () => {
  const { service, rows } = await setUp();
  for (const row of rows) {
    for (const key of [null, 'mv_wrong'])
      expect([row.route, (await send(service.as(key), row)).status]).toEqual([
        row.route,
        OPEN.includes(row.route) ? 200 : 401,
      ]);
  }
  expect([
    (await service.as(null).call('GET', '/nowhere')).status,
    (await service.call('GET', '/nowhere')).status,
  ]).toEqual([401, 404]);
});

it('with every scope but the one that it needs, each is a 403', async () => {
  const { closed, scopes, keyWith } = await setUp();
  for (const row of closed.filter(({ route }) => route !== 'GET /me')) {
    const client = await keyWith({
      scopes: SCOPES.filter((scope) => !hasScope({ scopes: [scope] }, scopes.get(row.route) as Scope)),
    });
    expect([row.route, (await send(client, row)).status]).toEqual([row.route, 403]);
  }
});

it("another user's key is refused when it names the user, and else reaches nothing of theirs", async () => {
  const { closed, keyWith, holdings, ids } = await setUp();
  const [client, before] = [await keyWith({ userId: 'ben' }), await holdings()];
  await client.ok('POST', '/memories', { text: 'Something of his own' });
  for (const row of closed) {
    const status = await expectNothingShown(client, row, ids);
    if (row.input?.userId) expect([row, status]).toEqual([row, 403]);
    if (row.input?.userId && !row.route.includes('/erasures'))
      await expectNothingShown(client, { ...row, input: { ...row.input, userId: 'ben' } }, ids);
  }
  expect(await holdings()).toEqual(before);
});

it("another team's key is refused alike whether or not the team exists, and reaches nothing through its own", async () => {
  const { closed, keyWith, holdings, ids, service } = await setUp();
  const client = await keyWith({ teams: { sales: 'write' } });
  await client.ok('POST', '/memories', { team: 'sales', text: 'Something of their own' });
  const ofDesk = async () => (await holdings())[0].filter(({ team }) => team === 'desk');
  const before = await ofDesk();
  for (const row of closed.filter(({ input }) => input?.team)) {
    const [real, invented] = [
      await send(client, row),
      await send(client, { ...row, input: { ...row.input, team: 'constructor' } }),
    ];
    expect([row, real.status, real.body.detail]).toEqual([row, 403, invented.body.detail]);
    await expectNothingShown(
      client,
      {
        ...row,
        input: {
          ...row.input,
          team: 'sales',
          userId: undefined,
          ...(/^(?:POST|PATCH)/.test(row.route) || { userId: 'ben' }),
        },
      },
      ids,
    );
  }
  expect([
    await ofDesk(),
    (await client.ok('GET', '/teams')).items,
    (await service.ok('GET', '/teams')).items.length,
  ]).toEqual([before, [{ name: 'sales', right: 'write' }], 2]);
});

it("another tenant's key reaches nothing, with the same names of agent, user and team", async () => {
  const { service, closed, keyWith, holdings, ids } = await setUp();
  await fillLayers(service, { tenant: 'acme', said: 'their own order' });
  const [client, before] = [await keyWith({ tenant: 'acme' }), await holdings()];
  for (const row of closed) {
    await expectNothingShown(client, row, ids);
  }
  expect(await holdings()).toEqual(before);
});
