import { expect, it } from 'vitest';
import { temporaryFolder } from '../support/files.js';
import { embeddingServer } from '../support/loopback.js';
import { eventually, runCommand, startServer } from '../support/process.js';
import { installationOn, introduce, NOTHING, recalled, WHOLE } from './installation.js';
import { callQdrant, runCypher, runSql } from './places.js';
import { newStack } from './stacks.js';

it('an index that is lost under a running server is degraded, never empty, until it is rebuilt beside it', async () => {
  const stores = await newStack('services');
  const { replica, run, embedder } = await installationOn(stores);
  const server = await replica();
  for (const userId of ['anna', 'ben']) await introduce(server, userId);

  await runCypher(stores.MEMVEIL_GRAPH_URL, 'MATCH (n:LABELStamp|LABELSpace|LABELEntity) DETACH DELETE n');
  await eventually(async () => expect((await recalled(server)).degraded).toEqual(['graph']));
  expect((await server.ok('GET', '/readyz')).parts[2].fix).toMatch(/graph store is missing.*memveil reindex/);
  const erasure = await server.post('/erasures', { userId: 'ben' });
  embedder.heard.length = 0;
  expect([erasure.status, (await run(['reindex', '--only', 'graph'])).code, embedder.heard]).toEqual([
    'pending',
    0,
    [],
  ]);
  expect([await recalled(server), await recalled(server, 'ben')]).toEqual([WHOLE, NOTHING]);
  await eventually(async () =>
    expect((await server.ok('GET', `/erasures/${erasure.id}`)).status).toBe('completed'),
  );

  await callQdrant(stores.MEMVEIL_VECTOR_URL, 'DELETE');
  expect((await recalled(server)).degraded).toEqual(['vector']);
  expect((await run(['serve'])).stderr).toMatch(/vector store is missing/);
  expect((await run(['reindex'])).stderr).toContain('100% rebuilding the vector store');
  expect(await recalled(server)).toEqual(WHOLE);
});

it('changes the embedder and the store, and the store that was left cannot pass for whole', async () => {
  const [stores, onS3] = [await newStack('services'), await newStack('aws')];
  const { replica, run } = await installationOn(stores);
  const before = await replica();
  await introduce(before);

  const larger = await embeddingServer();
  larger.dimensions = 300;
  const newEmbedder = { ...larger.environment, MEMVEIL_EMBEDDER_MODEL: 'larger' };
  expect((await run(['reindex', '--only', 'vector'], newEmbedder)).code).toBe(0);
  expect([(await recalled(before)).degraded, await recalled(await replica(newEmbedder))]).toEqual([
    ['vector'],
    WHOLE,
  ]);

  const { MEMVEIL_MASTER_KEY: _kms, ...s3 } = onS3;
  expect((await run(['reindex', '--only', 'vector'], s3)).code).toBe(0);
  const after = await replica(s3);
  expect([(await recalled(before)).degraded, await recalled(after)]).toEqual([['vector'], WHOLE]);
  expect((await run(['serve'])).stderr).toMatch(/vector store is not the one that was last in use/);

  // What the old replica cannot index, the new one does.
  const { pending } = await before.post('/memories', { text: 'The router is mended' });
  expect(pending).toEqual(['vector']);
  await eventually(async () => expect((await recalled(after)).byVector).toContain('The router is mended'));
});

it('with a Qdrant key that may not delete a collection, it deletes the points, or else changes nothing', async () => {
  const stores = await newStack('services');
  const { replica, run } = await installationOn(stores);
  const server = await replica();
  await introduce(server);
  const url = Object.assign(new URL(stores.MEMVEIL_VECTOR_URL), { password: 'points-only' });
  const rebuild = (MEMVEIL_VECTOR_URL: string) =>
    run(['reindex', '--only', 'vector'], { MEMVEIL_VECTOR_URL });
  expect([(await rebuild(url.href)).code, await recalled(server)]).toEqual([0, WHOLE]);
  expect([await rebuild(`${url.href}&metric=euclidean`), await recalled(server)]).toMatchObject([
    { code: 1, stderr: expect.stringContaining('may not delete it. Nothing was changed') },
    WHOLE,
  ]);
});

it("never takes over a collection that holds someone else's points", async () => {
  const stores = await newStack('services', 'vector');
  await callQdrant(stores.MEMVEIL_VECTOR_URL, 'PUT', '', { vectors: { size: 256, distance: 'Cosine' } });
  const point = { id: 1, vector: Array.from({ length: 256 }, () => 1) };
  await callQdrant(stores.MEMVEIL_VECTOR_URL, 'PUT', '/points?wait=true', { points: [point] });
  const { replica, run } = await installationOn({ MEMVEIL_DATA_DIR: temporaryFolder() });
  const server = await replica();
  await introduce(server);
  expect((await run(['reindex', '--only', 'vector'], stores)).stderr).toMatch(/exists, but is not empty/);
  expect(await callQdrant(stores.MEMVEIL_VECTOR_URL, 'GET')).toMatchObject({ points_count: 1 });
  expect(await recalled(server)).toEqual(WHOLE);
});

async function embeddedInstallation() {
  const environment = { ...(await embeddingServer()).environment, MEMVEIL_DATA_DIR: temporaryFolder() };
  const server = await startServer(environment);
  await introduce(server);
  return { environment, server };
}

it('moves an embedded installation to the services, whole', async () => {
  const { environment, server } = await embeddedInstallation();
  const moved = { ...environment, ...(await newStack('services')) };
  const messages = Array.from({ length: 450 }, (_, i) => ({
    role: 'user',
    content: `Entry ${i} from x${i}@example.org`,
  }));
  for (const sessionId of ['one', 'two'])
    await server.post('/memories', { userId: 'cleo', sessionId, messages });
  await introduce(server, 'ben');
  const erasure = await server.post('/erasures', { userId: 'ben', suppress: true });
  const { key } = await server.ok('POST', '/keys', { agent: 'reader', scopes: ['memory:read'] });
  const everything = async (from) => [
    await from.as(key).list('/facts', { history: true }),
    await from.list('/memories', { userId: 'cleo', limit: 500, cursor: 400, reveal: true }),
    await from.ok('GET', `/erasures/${erasure.id}`),
    await from.ok('GET', '/.well-known/jwks.json'),
    await from.ok('GET', '/audit?limit=8'),
    (await from.call('POST', '/memories', { userId: 'ben', text: 'Back again' })).body.code,
  ];
  const held = await everything(server);

  expect((await runCommand(['serve'], moved)).stderr).toMatch(/Run "memveil move"/);
  expect((await runCommand(['move'], moved)).stderr).toMatch(/is in use. Stop the server/);
  await server.stop();
  const { code, stdout, stderr } = await runCommand(['move', '--json'], moved);
  expect([code, JSON.parse(stdout)], stderr).toMatchObject([
    0,
    { indexed: 902, remaining: 0, leftBehind: { length: 4 } },
  ]);

  const after = await startServer(moved);
  expect([await everything(after), await recalled(after)]).toEqual([held, WHOLE]);
  expect((await runCommand(['audit', 'verify'], moved)).code).toBe(0);
  expect((await runCommand(['serve'], environment)).stderr).toMatch(/has been moved to PostgreSQL/);

  // A second run must not put the old rows back.
  await after.post('/erasures', {});
  expect(JSON.parse((await runCommand(['move', '--json'], moved)).stdout)).toMatchObject({
    rows: { keys: 0, ledger: 0 },
    indexed: 0,
  });
  expect(await recalled(after)).toEqual(NOTHING);
  expect((await runCommand(['move'], { ...environment, ...(await newStack('services')) })).stderr).toMatch(
    /already been moved/,
  );
});

it('a move that fails half-way starts nowhere that lacks data, and can be run again', async () => {
  const { environment, server } = await embeddedInstallation();
  await server.stop();
  const moved = { ...environment, ...(await newStack('services')) };
  await runSql(moved.MEMVEIL_LEDGER_URL, 'create table vault (in_the_way int)');
  expect((await runCommand(['move'], moved)).code).toBe(1);
  for (const settings of [environment, moved])
    expect((await runCommand(['serve'], settings)).stderr).toMatch(/move/);

  await runSql(moved.MEMVEIL_LEDGER_URL, 'drop table vault');
  expect((await runCommand(['move'], moved)).code).toBe(0);
  expect(await recalled(await startServer(moved))).toEqual(WHOLE);
});
