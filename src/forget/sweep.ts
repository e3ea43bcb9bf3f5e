import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { systemCaller } from '../auth/permissions.js';
import { DEFAULT_TENANT } from '../domain/access.js';
import type { SpaceId } from '../domain/brands.js';
import { groupBy } from '../domain/lists.js';
import { errorFields } from '../domain/log.js';
import { MINUTE } from '../domain/time.js';
import { LEASE } from '../stores/ledger/jobs.js';
import type { RecordRef } from '../stores/ledger/port.js';
import { resumeErasures } from './erase.js';
import type { ForgetParts } from './parts.js';
import { NOTHING_PURGED, purgeAgain, purgeRecords, purgeValues, type Purged } from './purge.js';
import { replayJournal } from './replay.js';

export interface SweepReport {
  removed: Purged;
  erasures: { completed: number; pending: number };
  /** Spaces whose work failed, and is left for the next sweep. */
  failed: number;
}

/** Small enough that requests get their turn between batches. */
const BATCH = 200;
/** So many failures mean that a store is down, and the sweep may as well stop. */
const MOST_FAILURES = 20;

/** Purges what is due. Agents stopped seeing it when it expired; this makes it so in the stores. */
export async function sweep(parts: ForgetParts, stopping?: AbortSignal): Promise<SweepReport> {
  const { ledger } = parts.stores;
  const now = parts.clock();
  const caller = systemCaller('sweeper', DEFAULT_TENANT);
  const removed = { ...NOTHING_PURGED };
  const failed = new Set<SpaceId>();
  const holder = randomUUID();

  /** Sweepers share the work by space: each passes over those that another has in hand. */
  async function ifFree(space: SpaceId, work: () => Promise<boolean>): Promise<boolean> {
    const name = `sweep ${space}`;
    if (!(await ledger.leases.take(name, holder, parts.clock(), parts.clock() + LEASE))) return false;
    return work().finally(() => ledger.leases.release(name, holder));
  }

  /** Works through one kind of due item, a batch at a time, passing over the spaces that make no progress. */
  async function workThrough<Item extends RecordRef>(
    due: (except: SpaceId[]) => Promise<Item[]>,
    purge: (space: SpaceId, items: Item[]) => Promise<boolean>,
  ): Promise<void> {
    const stuck = new Set<SpaceId>();
    while (!stopping?.aborted && failed.size < MOST_FAILURES) {
      const batch = await due([...stuck]);
      if (batch.length === 0) return;
      for (const [space, items] of groupBy(batch, (item) => item.space)) {
        try {
          if (!(await ifFree(space, () => purge(space, items)))) stuck.add(space);
        } catch (error) {
          stuck.add(space);
          failed.add(space);
          parts.log.warn({ ...errorFields(error), space }, 'a space could not be swept');
        }
        await setImmediate();
      }
    }
  }

  function count(purged: Purged): number {
    for (const kind of ['memories', 'facts', 'vectors', 'values'] as const) removed[kind] += purged[kind];
    return purged.memories + purged.facts;
  }
  const idsOf = (items: readonly RecordRef[]): string[] => items.map(({ id }) => id);

  // A younger entry may still be in the hands of the request that wrote it.
  await replayJournal(parts, now - MINUTE);
  const erasures = await resumeErasures(parts);
  await workThrough(
    (except) => ledger.records.due(now, BATCH, except),
    async (space, items) => count(await purgeRecords(parts, caller, space, idsOf(items))) > 0,
  );
  await workThrough(
    (except) => ledger.values.due(now, BATCH, except),
    async (space, items) => {
      count(await purgeValues(parts, caller, space, idsOf(items)));
      return true;
    },
  );
  await workThrough(
    (except) => ledger.tombstones.due(now, BATCH, except),
    async (space, items) => {
      await purgeAgain(parts, space, items);
      return true;
    },
  );
  for (const table of [ledger.bars, ledger.requests, ledger.leases]) await table.removeExpired(now);
  await ledger.scrub();
  return { removed, erasures, failed: failed.size };
}
