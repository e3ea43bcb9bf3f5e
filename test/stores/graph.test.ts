import { expect, it } from 'vitest';
import { blind, conformance, newSpace } from './adapters.js';

const edge = (id: string, subject: string, object: string, rest = {}) => ({
  id,
  version: 1,
  subject: blind(subject),
  predicate: blind('has'),
  object: blind(object),
  validFrom: 0,
  validUntil: null,
  expiresAt: null,
  ...rest,
});

const walk = (rest = {}) => ({
  from: [blind('user')],
  depth: 2,
  validAt: 100,
  now: 100,
  limit: 100,
  ...rest,
});
const idsOf = (steps) => steps.map(({ id }) => id);

conformance('graph', (open) => {
  it('walks outwards to a depth, nearest first, and ends on a cycle', async () => {
    const [graph, space] = [await open(), newSpace()];
    await graph.put(space, [
      edge('breed', 'rex', 'collie'),
      edge('pet', 'user', 'rex'),
      edge('back', 'collie', 'user'),
    ]);
    expect(await graph.walk(space, walk())).toEqual([
      { id: 'pet', depth: 1 },
      { id: 'breed', depth: 2 },
    ]);
    expect(idsOf(await graph.walk(space, walk({ depth: 5 })))).toEqual(['pet', 'breed', 'back']);
    expect(idsOf(await graph.walk(space, walk({ limit: 1 })))).toEqual(['pet']);
    expect(await graph.walk(space, walk({ predicates: [blind('other')] }))).toEqual([]);
    expect(await graph.walk(space, walk({ predicates: [blind('has')] }))).toHaveLength(2);
  });

  it('follows only edges that hold and have not expired', async () => {
    const [graph, space] = [await open(), newSpace()];
    await graph.put(space, [
      edge('ended', 'user', 'a', { validUntil: 100 }),
      edge('beyond-ended', 'a', 'x'),
      edge('begun', 'user', 'b', { validFrom: 100 }),
      edge('future', 'user', 'c', { validFrom: 101 }),
      edge('expired', 'user', 'd', { expiresAt: 100 }),
    ]);
    expect(idsOf(await graph.walk(space, walk()))).toEqual(['begun']);
    expect(idsOf(await graph.walk(space, walk({ validAt: 50 })))).toEqual(['ended', 'beyond-ended']);
  });

  it('keeps the newest version of an edge, in whatever order they arrive', async () => {
    const [graph, space] = [await open(), newSpace()];
    await graph.put(space, [edge('a', 'user', 'x')]);
    await graph.put(space, [edge('a', 'user', 'x', { version: 3, validUntil: 50 })]);
    await graph.put(space, [edge('a', 'user', 'x', { version: 2 })]);
    expect(await graph.walk(space, walk())).toEqual([]);
    expect(await graph.count(space)).toBe(1);
  });

  it('loses no edge and doubles none when writers and removers meet at the same entities', async () => {
    const [graph, space] = [await open(), newSpace()];
    const numbers = Array.from({ length: 16 }, (_, i) => i);
    await graph.put(
      space,
      numbers.map((i) => edge(`old${i}`, 'user', `x${i % 4}`)),
    );
    await Promise.all(
      numbers.flatMap((i) => [
        graph.remove(space, [`old${i}`]),
        graph.put(space, [
          edge(`new${i}`, 'user', `x${i % 4}`),
          edge('shared', 'user', 'y', { version: i + 1, expiresAt: i === 15 ? null : 1 }),
        ]),
      ]),
    );
    expect(idsOf(await graph.walk(space, walk())).toSorted()).toEqual(
      [...numbers.map((i) => `new${i}`), 'shared'].toSorted(),
    );
    expect(await graph.count(space)).toBe(17);
  });

  it('takes and removes more edges than one statement holds, and walks the latest first', async () => {
    const [graph, space] = [await open(), newSpace()];
    await graph.put(
      space,
      Array.from({ length: 1100 }, (_, i) => edge(`e${i}`, 'user', `x${i}`, { validFrom: -i })),
    );
    expect(idsOf(await graph.walk(space, walk({ limit: 2 })))).toEqual(['e0', 'e1']);
    expect(await graph.count(space)).toBe(1100);
    await graph.removeSpace(space);
    expect(await graph.count(space)).toBe(0);
  });

  it('keeps spaces apart in every operation', async () => {
    const [graph, space, other] = [await open(), newSpace(), newSpace()];
    await Promise.all([
      graph.put(space, [edge('a', 'user', 'x'), edge('b', 'user', 'y')]),
      graph.put(other, [edge('c', 'x', 'z')]),
    ]);
    expect(idsOf(await graph.walk(space, walk())).toSorted()).toEqual(['a', 'b']);
    await graph.remove(space, ['a', 'c']);
    await graph.remove(space, []);
    expect([await graph.count(space), await graph.count(other)]).toEqual([1, 1]);
    await graph.removeSpace(space);
    expect([await graph.count(space), await graph.count(other)]).toEqual([0, 1]);
    await graph.clear();
    expect(await graph.count(other)).toBe(0);
  });
});
