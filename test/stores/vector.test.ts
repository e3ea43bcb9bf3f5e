import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import type { Turned } from '../../src/domain/brands.js';
import { LIMITS } from '../../src/domain/limits.js';
import { toUnitLength } from '../../src/models/embedder.js';
import { Matrix } from '../../src/stores/vector/sqlite/matrix.js';
import { sqliteVectors } from '../../src/stores/vector/sqlite/store.js';
import { Cipher } from '../../src/vault/keys/cipher.js';
import { temporaryFolder } from '../support/files.js';
import { blind, conformance, newSpace } from './adapters.js';

const atAngle = (angle: number) => Float32Array.of(Math.cos(angle), 0, 0, 0, Math.sin(angle)) as Turned;
const point = (record: string, angle: number, rest = {}) => ({
  id: randomUUID(),
  record,
  vector: atAngle(angle),
  at: 10,
  expiresAt: null,
  labels: [],
  ...rest,
});
const search = (rest = {}) => ({ vector: atAngle(0), filter: { labels: [] }, now: 100, limit: 10, ...rest });
const recordsOf = (neighbours) => neighbours.map(({ record }) => record);

conformance('vector', (open) => {
  it('returns the nearest first, with their cosines', async () => {
    const [store, space] = [await open(), newSpace()];
    await store.put(space, [point('far', 2), point('near', 0.1), point('middle', 1)]);
    const found = await store.search(space, search({ limit: 2 }));
    expect(recordsOf(found)).toEqual(['near', 'middle']);
    expect(found[1].score).toBeCloseTo(Math.cos(1), 4);
  });

  it('filters by space, expiry, labels and time before it ranks', async () => {
    const [store, space] = [await open(), newSpace()];
    const labels = [blind('a'), blind('b')];
    await store.put(newSpace(), [point('foreign', 0, { labels })]);
    await store.put(space, [
      point('expired', 0, { labels, expiresAt: 100 }),
      point('half-labelled', 0, { labels: [blind('a')] }),
      point('too-early', 0, { labels, at: 9 }),
      point('too-late', 0, { labels, at: 20 }),
      point('wanted', 1.5, { labels, expiresAt: 101 }),
    ]);
    expect(
      recordsOf(await store.search(space, search({ limit: 1, filter: { labels, after: 10, before: 20 } }))),
    ).toEqual(['wanted']);
  });

  it('finds the same nearest whether few or many points are filtered out', async () => {
    const [store, space] = [await open(), newSpace()];
    await store.put(
      space,
      Array.from({ length: 40 }, (_, i) => point(`r${i}`, i / 20, { at: i })),
    );
    for (const after of [0, 2, 30]) {
      const found = await store.search(space, search({ limit: 3, filter: { labels: [], after } }));
      expect(recordsOf(found)).toEqual([0, 1, 2].map((i) => `r${after + i}`));
    }
  });

  it("returns a full hundred of one space's points among nearer ones of another", async () => {
    const [store, space] = [await open(), newSpace()];
    await store.put(
      newSpace(),
      Array.from({ length: 150 }, () => point('foreign', 0)),
    );
    await store.put(
      space,
      Array.from({ length: 120 }, (_, i) => point(`r${i}`, 1 + i / 100)),
    );
    expect(recordsOf(await store.search(space, search({ limit: 100 })))).toEqual(
      Array.from({ length: 100 }, (_, i) => `r${i}`),
    );
  });

  it('takes as many labels as a record can have, and times to the millisecond', async () => {
    const [store, space] = [await open(), newSpace()];
    const labels = Array.from({ length: LIMITS.tags + LIMITS.metadataKeys + 3 }, (_, i) => blind(`l${i}`));
    const at = Date.parse('2026-06-15T12:00:00.001Z');
    await store.put(space, [
      point('wanted', 1, { labels, at, expiresAt: at + 1 }),
      point('early', 0, { labels, at: at - 1 }),
    ]);
    expect(
      recordsOf(
        await store.search(space, search({ now: at, filter: { labels, after: at, before: at + 1 } })),
      ),
    ).toEqual(['wanted']);
  });

  it('replaces a point that is put again, and sees each write at once', async () => {
    const [store, space] = [await open(), newSpace()];
    const [a, b, c] = [point('a', 0), point('b', 0.5), point('c', 1)];
    expect(await store.search(space, search())).toEqual([]);
    await store.put(space, [a, b, c]);
    expect(recordsOf(await store.search(space, search()))).toEqual(['a', 'b', 'c']);
    await store.put(space, [{ ...a, vector: atAngle(2) }]);
    await store.remove(space, [b.id]);
    expect(recordsOf(await store.search(space, search()))).toEqual(['c', 'a']);
  });

  it('counts and removes by ids, in one space, however many', async () => {
    const [store, space, other] = [await open(), newSpace(), newSpace()];
    const points = Array.from({ length: 1200 }, (_, i) => point(`r${i}`, i, { expiresAt: 1 }));
    const foreign = point('foreign', 0);
    await Promise.all([store.put(space, points), store.put(other, [foreign])]);
    const ids = [...points, foreign].map(({ id }) => id);
    expect(await store.count(space, ids)).toBe(1200);
    await store.remove(space, ids);
    await store.remove(other, []);
    expect([
      await store.count(space, ids),
      await store.count(other, ids),
      await store.count(other, []),
    ]).toEqual([0, 1, 0]);
    await store.clear();
    expect(await store.search(other, search())).toEqual([]);
  });
});

it("the embedded vector store sees another process's writes through its warm matrix", async () => {
  const path = join(temporaryFolder(), 'vector.db');
  const [server, sweeper, space] = [sqliteVectors(path), sqliteVectors(path), newSpace()];
  for (const store of [server, sweeper]) onTestFinished(() => store.close());
  await server.prepare('installation-1');
  const [a, b] = [point('a', 0), point('b', 1)];
  await server.put(space, [a, b]);
  await server.search(space, search());
  await sweeper.remove(space, [a.id]);
  await server.put(space, [point('c', 2)]);
  expect(recordsOf(await server.search(space, search()))).toEqual(['b', 'c']);
});

async function openEmbedded(path = join(temporaryFolder(), 'vector.db')) {
  const store = sqliteVectors(path);
  onTestFinished(() => store.close());
  await store.prepare('installation-1');
  return { store, path };
}

it.each([63, 64, 65, 1001])('the embedded vector store loads all %i points of a space', async (length) => {
  const [{ store }, space] = [await openEmbedded(), newSpace()];
  const points = Array.from({ length }, (_, i) => point(`r${i}`, 0.5 + i / 500));
  await store.put(space, points);
  const found = await store.search(space, search({ limit: 1100 }));
  expect(recordsOf(found).toSorted()).toEqual(recordsOf(points).toSorted());
});

it('points in blocks are filtered, replaced, counted and removed, and leave nothing in the file', async () => {
  const [{ store, path }, space] = [await openEmbedded(), newSpace()];
  const points = Array.from({ length: 150 }, (_, i) =>
    point(`record-${i}-`, 0.5 + i / 100, {
      labels: [blind(String(i % 3))],
      at: i,
      expiresAt: i === 3 ? 50 : null,
    }),
  );
  const ids = points.map(({ id }) => id);
  await store.search(space, search());
  for (const one of points) await store.put(space, [one]);
  await store.put(space, [{ ...points[9], vector: atAngle(0) }]);
  await store.remove(space, [ids[0], ...ids.slice(64, 128)]);

  const wanted = search({ limit: 3, filter: { labels: [blind('0')] } });
  const found = await store.search(space, wanted);
  expect(recordsOf(found)).toEqual(['record-9-', 'record-6-', 'record-12-']);
  expect(await (await openEmbedded(path)).store.search(space, wanted)).toEqual(found);
  expect(await store.count(space, ids)).toBe(85);

  await store.remove(space, ids);
  expect([await store.count(space, ids), readFileSync(path).includes('record-')]).toEqual([0, false]);
});

it('the embedded vector store gives the cosines of turned vectors to within 0.00002, with or without a filter', () => {
  const cipher = new Cipher(Buffer.alloc(32, 7));
  const vectors = Array.from({ length: 400 }, (_, i) =>
    cipher.rotateVector(
      toUnitLength(
        Float32Array.from({ length: 384 }, (_cell, j) => 1 / (1 + Math.abs(j - i)) + Math.sin(i * j) / 9),
      ),
    ),
  );
  const matrix = new Matrix();
  matrix.put(vectors.map((vector, i) => point(String(i), 0, { vector, at: i })));
  const cosines = vectors.map((vector) => vector.reduce((sum, cell, j) => sum + cell * vectors[0][j], 0));
  for (const after of [0, 10, 350]) {
    const found = matrix.search(search({ vector: vectors[0], limit: 30, filter: { labels: [], after } }));
    const best = cosines.slice(after).toSorted((a, b) => b - a);
    expect(found).toHaveLength(30);
    for (const [rank, { record, score }] of found.entries()) {
      expect(Math.abs(score - cosines[Number(record)])).toBeLessThan(0.00002);
      expect(Math.abs(score - best[rank])).toBeLessThan(0.00002);
    }
  }
});
