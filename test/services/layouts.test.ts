import { expect, it } from 'vitest';
import { blind, newSpace, sealed, storesWith, time } from '../stores/adapters.js';
import { startService } from '../support/service.js';
import { introduce } from './installation.js';
import { callQdrant, callRedis, keysInRedis, runCypher } from './places.js';
import { newStack } from './stacks.js';

it('Neo4j holds facts as relationships between unique nodes, and no node outlives its last fact', async () => {
  const environment = await newStack('services', 'graph');
  const ask = (statement: string) => runCypher(environment.MEMVEIL_GRAPH_URL, statement);
  const service = await startService({ environment });
  const [plan, city] = [
    await service.state({ predicate: 'plan', value: 'Gold' }),
    await service.state({ predicate: 'lives_in', value: 'Lyon' }),
  ];
  expect(
    await ask(
      'MATCH (user:LABELEntity)-[fact]->(:LABELEntity) RETURN count(DISTINCT user) AS users, count(fact) AS facts',
    ),
  ).toEqual([{ users: 1, facts: 2 }]);
  await expect(
    ask('MATCH (n:LABELEntity) CREATE (:LABELEntity {space: n.space, key: n.key})'),
  ).rejects.toThrow(/already exists/);

  const left = [];
  for (const { id } of [plan, city]) {
    await service.remove(`/facts/${id}`);
    left.push((await ask('MATCH (n:LABELEntity) RETURN n')).length);
  }
  await service.post('/erasures', {});
  expect([left, await ask('MATCH (n:LABELSpace) RETURN n')]).toEqual([[2, 0], []]);
});

it('Qdrant has one collection with a tenant index on the space, and no graph across spaces', async () => {
  const environment = await newStack('services', 'vector');
  await introduce(await startService({ environment }));
  expect(await callQdrant(environment.MEMVEIL_VECTOR_URL, 'GET')).toMatchObject({
    points_count: 2,
    config: { hnsw_config: { m: 0, payload_m: 16 } },
    payload_schema: { space: { params: { is_tenant: true } } },
  });
});

it('Redis holds one key for a space, which expires, and does not pile up expired entries', async () => {
  const environment = await newStack('services', 'cache');
  const [{ cache }, space, url] = [storesWith(environment), newSpace(), environment.MEMVEIL_CACHE_URL];
  for (let i = 0; i < 100; i++, time.now += 60_000)
    await cache.set({ id: space, version: 1 }, blind(`key ${i}`), sealed(), 60_000);
  const keys = await keysInRedis(url);
  expect([keys.length, await cache.count(space)]).toEqual([1, 1]);
  expect(await callRedis(url, 'PTTL', keys[0])).toBeGreaterThan(0);
});
