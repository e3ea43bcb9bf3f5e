import { expect, it, onTestFinished } from 'vitest';
import { blind, newSpace, sealed, storesWith } from '../stores/adapters.js';
import { times } from '../support/layers.js';
import { eventually } from '../support/process.js';
import { callRedis } from './places.js';
import { startRedis } from './servers/start.js';

const SLOTS = 16_384;

async function clusterOf(size: number) {
  const nodes = await Promise.all(times(size, () => startRedis({ clustered: true })));
  for (const node of nodes) onTestFinished(() => node.remove());
  const [, port, bus] = /:(\d+)@(\d+)/.exec(String(await callRedis(nodes[0].url, 'CLUSTER', 'NODES')));
  for (const [i, { url }] of nodes.entries()) {
    const range = [(i * SLOTS) / size, ((i + 1) * SLOTS) / size - 1].map(String);
    await callRedis(url, 'CLUSTER', 'ADDSLOTSRANGE', ...range);
    if (i > 0) await callRedis(url, 'CLUSTER', 'MEET', '127.0.0.1', port, bus);
  }
  for (const { url } of nodes)
    await eventually(async () =>
      expect(String(await callRedis(url, 'CLUSTER', 'INFO'))).toContain('cluster_state:ok'),
    );
  return nodes;
}

async function expectToWork(MEMVEIL_CACHE_URL: string) {
  const { cache } = storesWith({ MEMVEIL_CACHE_URL });
  const [spaces, value] = [times(30, () => ({ id: newSpace(), version: 1 })), sealed()];
  const held = async () =>
    (await Promise.all(spaces.map(({ id }) => cache.get(id, blind('a'))))).filter(Boolean);
  for (const space of spaces) await cache.set(space, blind('a'), value, 60_000);
  await cache.removeSpace(spaces[0]);
  expect([await held(), await cache.count(spaces[1].id)]).toEqual([times(29, () => value), 1]);
  await cache.clear();
  expect(await held()).toEqual([]);
  return cache;
}

it('a cluster behind one address needs no option', async () => {
  await expectToWork((await clusterOf(1))[0].url);
});

it('one of several nodes needs cluster=true, says so, and is used again after a node was down', async () => {
  const [first, second] = await clusterOf(2);
  await expect(expectToWork(first.url)).rejects.toThrow('Add "?cluster=true"');
  const cache = await expectToWork(`${first.url}?cluster=true`);
  await second.stop();
  await expect(cache.ping()).rejects.toMatchObject({ code: 'unavailable' });
  await second.start();
  await eventually(() => cache.ping());
});
