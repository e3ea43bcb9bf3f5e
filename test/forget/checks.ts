/** What must hold between the product and the model. */
import { expect } from 'vitest';
import { idsOf } from '../../src/platform/lists.js';
import { markersIn } from './driver.js';
import type { ModelUser } from './model.js';

/** All that was shown is something that the model still holds, or may still quote. */
export function expectNothingForgotten(user: ModelUser, memories, facts) {
  const summaries = memories.filter(({ kind }) => kind !== 'message');
  const allowed = (items: { marker: string }[]) => items.map(({ marker }) => marker);
  expect(allowed([...user.memories, ...user.asideAt('/memories')])).toEqual(
    expect.arrayContaining(markersIn(memories.filter(({ kind }) => kind === 'message'))),
  );
  expect(allowed(user.said.filter((said) => user.mayBeQuoted(said)))).toEqual(
    expect.arrayContaining(markersIn(summaries)),
  );
  expect(allowed(user.facts)).toEqual(expect.arrayContaining(markersIn(facts)));
}

/** The ledger holds just the model's messages, and the indexes just what the ledger does. */
export async function expectStoresMatch({ ledger, graph, vector }, space: string, user: ModelUser) {
  const records = await ledger.records.changedSince(space, 0, 10_000);
  const present = records.filter(({ kind, deletedAt }) => kind === 'message' || deletedAt === null);
  expect(idsOf(present.filter(({ kind }) => kind === 'message')).toSorted()).toEqual(
    idsOf(user.memories).toSorted(),
  );
  expect([
    await graph.count(space),
    await vector.count(
      space,
      present.flatMap(({ vectorIds }) => vectorIds),
    ),
  ]).toEqual([
    present.filter(({ kind }) => kind === 'fact').length,
    present.flatMap(({ vectorIds }) => vectorIds).length,
  ]);
}

export async function expectNothingLeft({ ledger, keys, graph, vector, cache }, space: string) {
  const held = [
    await graph.count(space),
    await vector.count(space, await ledger.erasures.vectorIds(space)),
    await cache.count(space),
  ];
  expect([
    held,
    await ledger.erasures.count(space),
    await ledger.spaces.teamsOf(space),
    await keys.get({ kind: 'space', id: space }),
  ]).toEqual([[0, 0, 0], { records: 0, values: 0, links: 0 }, [], null]);
}
