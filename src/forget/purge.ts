/**
 * Purges records and vault values. erasure/purge-space.ts purges a whole space. Everything that reaches this
 * file is already hidden from agents. A legal hold defers the purge.
 */
import type { Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import type { SpaceId } from '../domain/brands.js';
import { isFact, isLive, type LedgerRecord, type Stored } from '../domain/records.js';
import { TOMBSTONE_LIFETIME } from '../domain/retention.js';
import { distinct, idsOf } from '../platform/lists.js';
import { hasPassed, type Instant } from '../platform/time.js';
import { forgetRulesOf } from '../records/kinds.js';
import type { Services } from '../services.js';
import { flushJournal } from '../stores/journaling.js';
import { leaseFor } from '../stores/ledger/jobs.js';
import type { Ledger, Space, Tombstone, ValueUse } from '../stores/ledger/port.js';
import type { Stores } from '../stores/stores.js';
import { EVEN_RESTRICTED } from '../vault/space-records.js';
import { cascadeFrom } from './deletion/cascade.js';
import { summariesOf } from './session-summaries.js';

export interface Purged {
  memories: number;
  facts: number;
  /** Tasks, relays, decisions and rolling summaries. */
  others: number;
  vectors: number;
  values: number;
  /** The session summaries that were written in place of purged records. */
  summaries: number;
}

export const NOTHING_PURGED: Readonly<Purged> = {
  memories: 0,
  facts: 0,
  others: 0,
  vectors: 0,
  values: 0,
  summaries: 0,
};

export function recordsIn({ memories, facts, others }: Purged): number {
  return memories + facts + others;
}

/**
 * Removes deleted and expired records from the indexes and the cache. Then removes them from the ledger, with
 * the vault values that only they used. The ledger comes last, so that the records are still due after a
 * failure. A hold keeps the ledger's rows, from which the indexes can be rebuilt.
 */
export async function purgeRecords(
  services: Services,
  caller: Caller,
  spaceId: SpaceId,
  ids: readonly string[],
): Promise<Purged> {
  const { ledger } = services.stores;
  const now = services.clock();
  // A leased record is skipped, because a worker may be writing it to an index. A worker that takes a lease
  // later will see that the record is not live.
  const leased = new Set(await ledger.outbox.leased(spaceId, now));
  const isReady = (record: LedgerRecord): boolean => !isLive(record, now) && !leased.has(record.id);
  const ready = (await ledger.records.get(spaceId, ids)).filter(isReady);
  if (ready.length === 0) return NOTHING_PURGED;

  await unindex(services.stores, spaceId, ready);

  const outcome = await services.spaces.change(
    spaceId,
    async (space) => {
      const records = await notKept(
        ledger,
        space,
        (await ledger.records.get(spaceId, idsOf(ready))).filter(isReady),
      );
      if (records.length === 0) return { change: null, result: null };
      const { tenant } = space;
      const except = idsOf(records);
      const uses = await ledger.values.uses(spaceId, distinct(records.flatMap(({ valueIds }) => valueIds)), {
        except,
      });
      const summaries = await summariesOf(ledger, space, records, now);
      const expired = records.filter(({ deletedAt }) => deletedAt === null).length;
      const written = summaries.filter((summary) => isLive(summary, now));
      const replaced = summaries.filter(({ deletedAt }) => deletedAt !== null).map(({ id }) => id);
      const quoted = new Set(written.flatMap(({ valueIds }) => valueIds));
      const dropValues = uses.filter((use) => isSpent(use, now) && !quoted.has(use.id)).map(({ id }) => id);
      // An explicit expiry is a request to forget, so surviving facts lose even their stub of that source.
      const forgotten = records.filter((record) => record.explicitExpiry).map(({ id }) => id);
      const { survivors } = await cascadeFrom(space, forgotten);

      const vectors = vectorIdsOf(records).length;
      const purged = { ...NOTHING_PURGED, vectors, values: dropValues.length, summaries: written.length };
      for (const record of records) purged[forgetRulesOf(record).countedAs]++;
      return {
        change: {
          put: [...survivors.filter((fact) => isLive(fact, now)), ...summaries],
          queue: leaseFor(spaceId, written, now).jobs,
          purge: { records, recheckAt: now + TOMBSTONE_LIFETIME },
          dropValues,
          expired: expired > 0 ? { tenant, count: expired, at: now } : undefined,
          audit: [eventOf({ ...caller, tenant }, 'purge', spaceId, except, now)],
          // A replaced summary is journaled as deleted. No later deletion will name it, so a restore must not
          // bring it back.
          journal:
            replaced.length > 0
              ? { kind: 'deletion', tenant, space: spaceId, ids: replaced, valueIds: [], at: now }
              : undefined,
        },
        result: purged,
      };
    },
    EVEN_RESTRICTED,
  );
  if (outcome?.summaries) await flushJournal(services.stores);
  return outcome ?? NOTHING_PURGED;
}

export async function unindex(
  stores: Stores,
  space: SpaceId,
  records: readonly LedgerRecord[],
): Promise<void> {
  const { graph, vector } = stores;
  await graph.remove(space, idsOf(records.filter(isFact)));
  await vector.remove(space, vectorIdsOf(records));
  await uncache(stores, space);
}

/** Also stops a request in flight from caching what it read from this or an earlier version of the space. */
export async function uncache({ ledger, cache }: Stores, id: SpaceId): Promise<void> {
  await cache.removeSpace((await ledger.spaces.get(id)) ?? { id, version: 0 });
}

export function vectorIdsOf(items: readonly { vectorIds: readonly string[] }[]): string[] {
  return items.flatMap(({ vectorIds }) => vectorIds);
}

/**
 * A hold keeps every record, and a restriction keeps those that were not deleted. Both also keep a team's records
 * about the user. A fenced user's records are left to the erasure.
 */
async function notKept(ledger: Ledger, space: Space, records: Stored[]): Promise<Stored[]> {
  const owners = new Map<SpaceId, Space | null>([[space.id, space]]);
  for (const { owner } of records) if (!owners.has(owner)) owners.set(owner, await ledger.spaces.get(owner));
  return records.filter((record) => {
    const { held = false, fenced = false, restrictedAt = null } = owners.get(record.owner) ?? {};
    return !space.held && !held && !fenced && (restrictedAt === null || record.deletedAt !== null);
  });
}

/** Empties these vault entries, unless a record or a recent use keeps them. */
export async function purgeValues(
  services: Services,
  caller: Caller,
  spaceId: SpaceId,
  ids: readonly string[],
): Promise<Purged> {
  const purged = await services.spaces.change(
    spaceId,
    async (space) => {
      if (space.held) return { change: null, result: null };
      const now = services.clock();
      const lapsed = (await services.stores.ledger.values.uses(spaceId, ids)).filter(
        (use) => hasPassed(use.keptUntil, now) || isSpent(use, now),
      );
      const dropValues = lapsed.filter((use) => isSpent(use, now)).map(({ id }) => id);
      const event = eventOf({ ...caller, tenant: space.tenant }, 'purge', spaceId, dropValues, now);
      return {
        change: {
          keepValues: { ids: idsOf(lapsed), until: null },
          dropValues,
          audit: dropValues.length > 0 ? [event] : [],
        },
        result: { ...NOTHING_PURGED, values: dropValues.length },
      };
    },
    EVEN_RESTRICTED,
  );
  return purged ?? NOTHING_PURGED;
}

function isSpent({ used, keptUntil }: ValueUse, now: Instant): boolean {
  return !used && (keptUntil === null || keptUntil <= now);
}

/** Purges the indexes once more, in case a timed-out write landed after the first purge. */
export async function purgeTombstones(
  { stores }: Services,
  space: SpaceId,
  tombstones: readonly Tombstone[],
): Promise<void> {
  const ids = idsOf(tombstones);
  await stores.graph.remove(space, ids);
  await stores.vector.remove(space, vectorIdsOf(tombstones));
  await stores.ledger.tombstones.remove(space, ids);
}
