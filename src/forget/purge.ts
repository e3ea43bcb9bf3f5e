/** All physical removal happens in this file. What comes here is already hidden from agents. */
import { eventOf } from '../audit/events.js';
import type { StoreCount } from '../contract/erasures.js';
import type { Caller } from '../domain/access.js';
import type { SpaceId } from '../domain/brands.js';
import { distinct } from '../domain/lists.js';
import { isFact, isLive, type LedgerRecord } from '../domain/records.js';
import { TOMBSTONE_LIFETIME } from '../domain/retention.js';
import { hasPassed } from '../domain/time.js';
import type { Erasure, Tombstone, ValueUse } from '../stores/ledger/port.js';
import { cascadeFrom } from './cascade.js';
import type { ForgetParts } from './parts.js';

export interface Purged {
  memories: number;
  facts: number;
  vectors: number;
  values: number;
}

export const NOTHING_PURGED: Readonly<Purged> = { memories: 0, facts: 0, vectors: 0, values: 0 };

/**
 * Removes deleted and expired records from the indexes and the cache, and then from the ledger with the vault
 * values that only they used. The ledger is last, so a failure on the way leaves the work on the record.
 */
export async function purgeRecords(
  parts: ForgetParts,
  caller: Caller,
  spaceId: SpaceId,
  ids: readonly string[],
): Promise<Purged> {
  const { ledger, graph, vector, cache } = parts.stores;
  const now = parts.clock();
  // Whoever holds a lease may be writing the record to an index. Whoever takes one from now on will see that it is dead.
  const leased = new Set(await ledger.outbox.leased(spaceId, now));
  const isReady = (record: LedgerRecord): boolean => !isLive(record, now) && !leased.has(record.id);
  const ready = (await ledger.records.get(spaceId, ids)).filter(isReady);
  if (ready.length === 0) return NOTHING_PURGED;

  await graph.remove(
    spaceId,
    ready.filter(isFact).map(({ id }) => id),
  );
  await vector.remove(
    spaceId,
    ready.flatMap(({ vectorIds }) => vectorIds),
  );
  await cache.removeSpace(spaceId);

  const purged = await parts.spaces.change(spaceId, async (space) => {
    const records = (
      await ledger.records.get(
        spaceId,
        ready.map(({ id }) => id),
      )
    ).filter(isReady);
    if (records.length === 0) return { change: null, result: NOTHING_PURGED };
    const except = records.map(({ id }) => id);
    const uses = await ledger.values.uses(spaceId, distinct(records.flatMap(({ valueIds }) => valueIds)), {
      except,
    });
    const dropValues = uses.filter((use) => isSpent(use, now)).map(({ id }) => id);
    // An explicit expiry is a request to forget, so facts that live on lose even the stub of such a source.
    const forgotten = records.filter((record) => record.explicitExpiry).map(({ id }) => id);
    const { survivors } = await cascadeFrom(ledger, space, forgotten);

    const facts = records.filter(isFact).length;
    const vectors = records.reduce((sum, record) => sum + record.vectorIds.length, 0);
    return {
      change: {
        put: survivors.filter((fact) => isLive(fact, now)),
        purge: { records, recheckAt: now + TOMBSTONE_LIFETIME },
        dropValues,
        audit: [eventOf({ ...caller, tenant: space.tenant }, 'purge', spaceId, except, now)],
      },
      result: { memories: records.length - facts, facts, vectors, values: dropValues.length },
    };
  });
  return purged ?? NOTHING_PURGED;
}

/** Empties the vault entries among these that neither a record nor a recent use keeps. */
export async function purgeValues(
  parts: ForgetParts,
  caller: Caller,
  spaceId: SpaceId,
  ids: readonly string[],
): Promise<Purged> {
  const purged = await parts.spaces.change(spaceId, async (space) => {
    const now = parts.clock();
    const lapsed = (await parts.stores.ledger.values.uses(spaceId, ids)).filter((use) =>
      hasPassed(use.heldUntil, now),
    );
    const dropValues = lapsed.filter((use) => isSpent(use, now)).map(({ id }) => id);
    const event = eventOf({ ...caller, tenant: space.tenant }, 'purge', spaceId, dropValues, now);
    return {
      change: {
        holdValues: { ids: lapsed.map(({ id }) => id), until: null },
        dropValues,
        audit: dropValues.length > 0 ? [event] : [],
      },
      result: { ...NOTHING_PURGED, values: dropValues.length },
    };
  });
  return purged ?? NOTHING_PURGED;
}

function isSpent({ used, heldUntil }: ValueUse, now: number): boolean {
  return !used && (heldUntil === null || heldUntil <= now);
}

/** Purges the indexes once more, in case a write that had timed out landed after the first time. */
export async function purgeAgain(
  { stores }: ForgetParts,
  space: SpaceId,
  tombstones: readonly Tombstone[],
): Promise<void> {
  const ids = tombstones.map(({ id }) => id);
  await stores.graph.remove(space, ids);
  await stores.vector.remove(
    space,
    tombstones.flatMap(({ vectorIds }) => vectorIds),
  );
  await stores.ledger.tombstones.remove(space, ids);
}

/** Empties every store of a fenced space. Each count is the store's own answer, before and after. */
export async function purgeSpace(
  { stores, clock }: ForgetParts,
  erasure: Erasure,
  space: SpaceId,
): Promise<StoreCount[]> {
  const { ledger, graph, vector, cache } = stores;

  async function noteFound(store: string, count: number): Promise<number> {
    return (await ledger.erasures.noteFound(erasure.id, store, count))[store] ?? count;
  }

  async function empty(
    store: 'graph' | 'vector' | 'cache',
    count: () => Promise<number>,
    remove: () => Promise<void>,
  ): Promise<StoreCount> {
    const found = await noteFound(store, await count());
    await remove();
    return countOf(store, stores[store].adapter, found, await count());
  }

  const vectorIds = await ledger.erasures.vectorIds(space);
  // One store that is down does not keep the others from being emptied.
  const emptying = [
    empty(
      'graph',
      () => graph.count(space),
      () => graph.removeSpace(space),
    ),
    empty(
      'vector',
      () => vector.count(space, vectorIds),
      () => vector.remove(space, vectorIds),
    ),
    empty(
      'cache',
      () => cache.count(space),
      () => cache.removeSpace(space),
    ),
  ];
  await Promise.allSettled(emptying);
  const indexes = await Promise.all(emptying);
  // The ledger holds the ids by which the indexes are emptied, so it waits until they are.
  if (indexes.some(({ remaining }) => remaining > 0)) return indexes;

  const before = await ledger.erasures.count(space);
  const records = await noteFound('ledger', before.records);
  const values = await noteFound('vault', before.values);
  await ledger.erasures.purge(space, clock() + TOMBSTONE_LIFETIME);
  await ledger.scrub();
  const after = await ledger.erasures.count(space);
  return [
    countOf('ledger', ledger.adapter, records, after.records + after.links),
    countOf('vault', ledger.adapter, values, after.values),
    ...indexes,
  ];
}

function countOf(store: string, adapter: string, found: number, remaining: number): StoreCount {
  return { store, adapter, deleted: Math.max(0, found - remaining), remaining };
}
