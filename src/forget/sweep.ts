import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { maintainChains } from '../audit/maintain-chains.js';
import { systemCaller } from '../auth/permissions.js';
import { DEFAULT_TENANT } from '../domain/access.js';
import type { SpaceId } from '../domain/brands.js';
import { isOutage } from '../platform/errors.js';
import { groupBy, idsOf } from '../platform/lists.js';
import { errorFields } from '../platform/log.js';
import { MINUTE, SECOND } from '../platform/time.js';
import type { Services } from '../services.js';
import { LEASE } from '../stores/ledger/jobs.js';
import { markSwept } from '../stores/ledger/marks.js';
import type { RecordRef } from '../stores/ledger/port.js';
import { resumeCases } from './deletion/advance-case.js';
import type { Resumed } from './erasure/outcome.js';
import { resumeErasures } from './erasure/resume.js';
import {
  NOTHING_PURGED,
  purgeRecords,
  purgeTombstones,
  purgeValues,
  recordsIn,
  type Purged,
} from './purge.js';
import { replayJournal } from './restore/replay.js';

export interface SweepReport {
  removed: Omit<Purged, 'summaries'> & { auditEntries: number };
  summaries: number;
  erasures: Resumed;
  deletions: Resumed;
  /** How many records are still due, outside legal holds, and for how long the oldest has been due. */
  behind: { records: number; seconds: number };
  /** Spaces whose work failed, and is left for the next sweep. */
  failed: number;
}

/** Small enough that requests are served between batches. */
const BATCH = 200;
/** After this many outages, the sweep stops. Other failures affect only their own space. */
const MOST_OUTAGES = 20;

/** Purges what is due. Agents already stopped seeing each record when it expired. */
export async function sweep(services: Services, stopping?: AbortSignal): Promise<SweepReport> {
  const { ledger } = services.stores;
  const now = services.clock();
  const caller = systemCaller('sweeper', DEFAULT_TENANT);
  const purged = { ...NOTHING_PURGED };
  const failed = new Set<SpaceId>();
  let outages = 0;
  const worker = randomUUID();

  /** Sweepers share the work by space. Each skips the spaces that another sweeper has leased. */
  async function ifFree(space: SpaceId, work: () => Promise<boolean>): Promise<boolean> {
    const name = `sweep ${space}`;
    if (!(await ledger.leases.take(name, worker, services.clock(), services.clock() + LEASE))) return false;
    return work().finally(() => ledger.leases.release(name, worker));
  }

  /** Works through one kind of due item, a batch at a time. Skips the spaces that make no progress. */
  async function workThrough<Item extends RecordRef>(
    due: (except: SpaceId[]) => Promise<Item[]>,
    purge: (space: SpaceId, items: Item[]) => Promise<boolean>,
  ): Promise<void> {
    const stuck = new Set<SpaceId>();
    while (!stopping?.aborted && outages < MOST_OUTAGES) {
      const batch = await due([...stuck]);
      if (batch.length === 0) return;
      for (const [space, items] of groupBy(batch, (item) => item.space)) {
        try {
          if (!(await ifFree(space, () => purge(space, items)))) stuck.add(space);
        } catch (error) {
          stuck.add(space);
          failed.add(space);
          if (isOutage(error)) outages++;
          services.log.warn({ ...errorFields(error), space }, 'a space could not be swept');
        }
        await setImmediate();
      }
    }
  }

  function count(batch: Purged): number {
    for (const kind of ['memories', 'facts', 'others', 'vectors', 'values', 'summaries'] as const)
      purged[kind] += batch[kind];
    return recordsIn(batch);
  }

  // The request that wrote a newer journal entry may still be applying it.
  await replayJournal(services, now - MINUTE);
  const erasures = await resumeErasures(services, () => !stopping?.aborted);
  await workThrough(
    (except) => ledger.records.due(now, BATCH, except),
    async (space, items) => count(await purgeRecords(services, caller, space, idsOf(items))) > 0,
  );
  await workThrough(
    (except) => ledger.values.due(now, BATCH, except),
    async (space, items) => {
      count(await purgeValues(services, caller, space, idsOf(items)));
      return true;
    },
  );
  await workThrough(
    (except) => ledger.tombstones.due(now, BATCH, except),
    async (space, items) => {
      await purgeTombstones(services, space, items);
      return true;
    },
  );
  const deletions = await resumeCases(services, () => !stopping?.aborted);
  const { suppressions, requests, leases, cases, values, webhooks, statistics } = ledger;
  for (const table of [suppressions, requests, leases, cases, values, webhooks, statistics])
    await table.removeExpired(now);
  const auditEntries = await maintainChains(services, stopping);
  await markSwept(ledger, now);
  await ledger.scrub();

  const end = services.clock();
  const left = await ledger.records.backlog(end);
  const behind = { records: left.count, seconds: Math.floor((end - (left.since ?? end)) / SECOND) };
  const { summaries, ...removed } = purged;
  return {
    removed: { ...removed, auditEntries },
    summaries,
    erasures,
    deletions,
    behind,
    failed: failed.size,
  };
}
