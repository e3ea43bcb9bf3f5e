import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../support/process.js';
import { installationOn, introduce, PLAN, recalled, WHOLE } from './installation.js';
import { officerAt } from './officer.js';
import { startAll } from './servers/server.js';
import { startNeo4j, startPostgres, startQdrant, startRedis } from './servers/start.js';

/** Servers of this file's own, since it kills them. */
let own: Awaited<ReturnType<typeof startAll>>;
beforeAll(async () => {
  own = await startAll({
    ledger: startPostgres,
    keys: startPostgres,
    graph: startNeo4j,
    vector: startQdrant,
    cache: startRedis,
  });
});
afterAll(() => own?.removeAll());

/** Each round meets a new user, so that it needs every store: the key store too. */
function load(replicas) {
  const state = {
    acknowledged: [] as { userId: string; id: string; facts: number }[],
    signs: new Set<string>(),
    rounds: 0,
    going: true,
  };

  async function call(server, url: string, body: object) {
    const { status, body: reply } = await server.call('POST', url, body);
    if (status >= 300) state.signs.add(`${status}`);
    for (const kind of ['pending', 'degraded'])
      for (const store of reply[kind] ?? []) state.signs.add(`${kind} ${store}`);
    return status < 300 ? reply : undefined;
  }

  async function round(server, userId: string) {
    const written = await call(server, '/memories', {
      userId,
      text: 'I live in Lyon and the router is broken',
    });
    if (!written) return;
    state.acknowledged.push({ userId, id: written.memories[0].id, facts: written.facts.length });
    const facts = await call(server, '/recall', { userId, query: 'Where do I live?' });
    const history = await call(server, '/recall', { userId, query: 'router', intent: 'historical_context' });
    const isSilent =
      facts?.facts.length === 0 && !facts.degraded.includes('graph') && !written.pending.includes('graph');
    if (isSilent || history?.memories.length === 0) state.signs.add('nothing known');
  }

  const clients = [...replicas, ...replicas].map(async (server) => {
    for (; state.going; state.rounds++) await round(server, randomUUID());
  });
  return Object.assign(state, { stop: () => ((state.going = false), Promise.all(clients)) });
}

const SIGNS = {
  graph: ['degraded graph', 'pending graph'],
  vector: ['degraded vector', 'pending vector'],
  cache: ['degraded cache'],
  keys: ['503'],
  ledger: ['503'],
};

it('with each store stopped in turn under load, replies and the console say so, nothing acknowledged is lost, and all catches up', async () => {
  const urls = Object.entries(own.servers).map(([name, { url }]) => [
    `MEMVEIL_${name.toUpperCase()}_URL`,
    url,
  ]);
  const { replica, run } = await installationOn({
    ...Object.fromEntries(urls),
    MEMVEIL_STORE_TIMEOUT_SECONDS: '10',
    MEMVEIL_SWEEP_SECONDS: '2',
  });
  const replicas = [await replica(), await replica()];
  const officer = await officerAt(replicas[0]);
  await introduce(replicas[0]);
  const acknowledged = [];
  const ready = () =>
    eventually(async () => {
      for (const server of replicas) expect((await server.call('GET', '/readyz')).body.status).toBe('ready');
    });

  for (const [store, signs] of Object.entries(SIGNS)) {
    const traffic = load(replicas);
    await eventually(() => expect(traffic.rounds).toBeGreaterThan(8));
    expect([...traffic.signs], `before the ${store} stops`).toEqual([]);

    await officer.beforeOutage(store);
    await own.servers[store].stop();
    await eventually(() => expect([...traffic.signs]).toEqual(expect.arrayContaining(signs)));
    const { status, body } = await replicas[1].call('GET', '/readyz');
    expect([status, body.parts.filter(({ state }) => state === 'down')]).toMatchObject([
      signs.includes('503') ? 503 : 200,
      [{ name: store, fix: expect.stringMatching(/cannot be reached|closed the connection/) }],
    ]);
    await traffic.stop();
    // A request that the ledger's end cuts short may also have met it on the way to an index.
    const allowed = store === 'ledger' ? [...signs, ...SIGNS.graph, ...SIGNS.vector] : signs;
    expect(allowed).toEqual(expect.arrayContaining([...traffic.signs]));
    acknowledged.push(...traffic.acknowledged);
    await officer.duringOutage(store);

    // A replica can also start while an index or the cache is down.
    if (store === 'graph') replicas.push(await replica());
    if (store === 'graph') expect((await replicas[2].recall(PLAN)).degraded).toEqual(['graph']);
    await own.servers[store].start();
    await ready();
    for (const server of replicas)
      await eventually(async () => expect(await recalled(server)).toEqual(WHOLE));
    await officer.afterOutage(store);
  }

  for (const { userId, id, facts } of acknowledged) {
    await eventually(async () => {
      const reply = await replicas[1].recall('router', {
        userId,
        intent: 'historical_context',
        explain: true,
      });
      expect([reply.degraded, reply.memories[0].id, reply.memories[0].explain.vector > 0]).toEqual([
        [],
        id,
        true,
      ]);
      expect([facts, (await replicas[0].recall('Where do I live?', { userId })).facts.length]).toEqual([
        1, 1,
      ]);
    });
  }
  expect((await run(['audit', 'verify'])).code).toBe(0);
  for (const server of replicas)
    expect(await server.stop()).toMatchObject({ code: 0, stderr: expect.not.stringContaining('hunter2') });
});
