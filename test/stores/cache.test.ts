import { expect, it } from 'vitest';
import { memoryCache } from '../../src/stores/cache/memory.js';
import { blind, conformance, newSpace, sealed, time } from './adapters.js';

const at = (id: string, version = 1) => ({ id, version });

conformance('cache', (open) => {
  it('returns a value to its own space alone', async () => {
    const [cache, space, value] = [await open(), newSpace(), sealed()];
    await cache.set(at(space), blind('a'), value, 1000);
    expect(await cache.get(space, blind('a'))).toEqual(value);
    expect(await cache.get(space, blind('b'))).toBeNull();
    expect(await cache.get(newSpace(), blind('a'))).toBeNull();
  });

  it('forgets a value when its lifetime is over', async () => {
    const [cache, space] = [await open(), newSpace()];
    await cache.set(at(space), blind('a'), sealed(), 1000);
    time.now += 1000;
    expect(await cache.get(space, blind('a'))).toBeNull();
  });

  it("counts and removes one space's entries, replaced ones too", async () => {
    const [cache, space, other] = [await open(), newSpace(), newSpace()];
    for (const key of ['a', 'b', 'a']) await cache.set(at(space), blind(key), sealed(), 1000);
    await cache.set(at(other), blind('a'), sealed(), 1000);
    expect(await cache.count(space)).toBe(2);
    await cache.removeSpace(at(space));
    expect([await cache.count(space), await cache.count(other)]).toEqual([0, 1]);
    expect(await cache.get(space, blind('a'))).toBeNull();
    await cache.clear();
    expect(await cache.count(other)).toBe(0);
  });

  it('takes nothing that was read before a removal, and all that is read after the next change', async () => {
    const [cache, space] = [await open(), newSpace()];
    await cache.removeSpace(at(space, 5));
    await cache.removeSpace(at(space, 2));
    for (const version of [4, 5]) await cache.set(at(space, version), blind('a'), sealed(), 1000);
    expect(await cache.count(space)).toBe(0);
    for (const version of [6, 5]) await cache.set(at(space, version), blind(`${version}`), sealed(), 1000);
    expect(await cache.count(space)).toBe(1);
  });
});

it('the embedded cache stays within its size', async () => {
  const [cache, space] = [memoryCache(() => 0, 4000), newSpace()];
  for (let i = 0; i < 100; i++) await cache.set(at(space), blind(`key ${i}`), sealed(), 1000);
  expect(await cache.count(space)).toBe(6);
});

it('the embedded cache keeps no more bytes than it counts', async () => {
  const [cache, space] = [memoryCache(() => 0), newSpace()];
  await cache.set(
    at(space),
    blind('a'),
    Buffer.from('a slab, of which a part is cached').subarray(2, 6),
    1000,
  );
  const kept = await cache.get(space, blind('a'));
  expect([kept.toString(), kept.buffer.byteLength]).toEqual(['slab', 4]);
});
