import { eventOf } from '../../audit/events.js';
import type { Caller } from '../../domain/access.js';
import type { AuditAction } from '../../domain/audit-actions.js';
import type { SpaceId } from '../../domain/brands.js';
import { UNUSED_VALUE_LIFETIME } from '../../domain/retention.js';
import { chunks, distinct, idsOf } from '../../platform/lists.js';
import { errorFields } from '../../platform/log.js';
import type { Instant } from '../../platform/time.js';
import { journaled } from '../../stores/journaling.js';
import type { JournalEvent } from '../../stores/keys/port.js';
import { leaseFor } from '../../stores/ledger/jobs.js';
import type { Lease } from '../../stores/ledger/port.js';
import type { ForgetParts } from '../parts.js';
import { purgeRecords, purgeValues, recordsIn } from '../purge.js';
import { cascadeFrom, reprievedFacts } from './cascade.js';

export interface Deletion {
  space: SpaceId;
  ids: string[];
  /** Vault entries that are to go, however recently they were used. */
  valueIds: string[];
  action: AuditAction;
}

export interface Deleted {
  /** Index work that is left for the caller. */
  leases: Lease[];
  /** False while a store that is down, a write in flight or a hold keeps any of it. */
  purged: boolean;
}

/** A deletion that is replayed `isJournaled`. */
type Order = Deletion & { at: Instant; isJournaled: boolean };

const IDS_PER_COMMIT = 500;

/** Carries out a deletion, and journals it. */
export function deleteRecords(parts: ForgetParts, caller: Caller, deletion: Deletion): Promise<Deleted> {
  const order = { ...deletion, at: parts.clock(), isJournaled: false };
  return journaled(parts.stores, () => applyDeletion(parts, caller, order));
}

/** Hides the records and all that derives from them alone. Purging them can then wait. */
export async function applyDeletion(parts: ForgetParts, caller: Caller, deletion: Order): Promise<Deleted> {
  const { space, valueIds } = deletion;
  const hidden = [];
  // A task in an older backup may hold a value that it had dropped by the time of the deletion.
  const holding = (await parts.stores.ledger.records.using(space, valueIds)).filter(
    ({ kind, at }) => kind === 'task' && at < deletion.at,
  );
  const [first = [], ...further] = chunks(distinct([...deletion.ids, ...idsOf(holding)]), IDS_PER_COMMIT);
  for (const ids of [first, ...further]) hidden.push(await hide(parts, caller, { ...deletion, ids }));
  if (valueIds.length > 0) await release(parts, caller, deletion);
  const batches = hidden.filter((batch) => batch !== null);
  const leases = batches.map(({ lease }) => lease);

  try {
    let left = 0;
    for (const { ids } of batches) {
      const purged = await purgeRecords(parts, caller, space, ids);
      // The sweeper may have been first.
      if (recordsIn(purged) < ids.length) left += (await parts.stores.ledger.records.get(space, ids)).length;
    }
    if (valueIds.length > 0) await purgeValues(parts, caller, space, valueIds);
    return { leases, purged: left + (await parts.stores.ledger.values.uses(space, valueIds)).length === 0 };
  } catch (error) {
    parts.log.warn(
      { ...errorFields(error), traceId: caller.traceId },
      'deleted records are hidden, and the sweeper will purge them',
    );
    return { leases, purged: false };
  }
}

function hide(
  parts: ForgetParts,
  caller: Caller,
  deletion: Order,
): Promise<{ ids: string[]; lease: Lease } | null> {
  const { ledger } = parts.stores;
  return parts.spaces.change(deletion.space, async (space) => {
    const now = parts.clock();
    const cascade = await cascadeFrom(space, deletion.ids);
    const doomed = cascade.doomed.filter((record) => record.deletedAt === null);
    // Even what the ledger no longer has may be in a backup.
    const journal = deletion.isJournaled ? undefined : entryOf(space.tenant, deletion);
    if (doomed.length + cascade.survivors.length === 0)
      return { change: journal ? { journal } : null, result: null };

    const ids = doomed.map(({ id }) => id);
    const reprieved = await reprievedFacts(space, cascade, now);
    const survivors = cascade.survivors.filter(({ id }) => !reprieved.some((fact) => fact.id === id));
    const valueIds = distinct(doomed.flatMap((record) => record.valueIds));
    const uses = await ledger.values.uses(space.id, valueIds, { liveAt: now, except: ids });
    const lease = leaseFor(space.id, reprieved, now);
    return {
      change: {
        put: [
          ...doomed.map((record) => ({ ...record, deletedAt: now, sourceKey: null })),
          ...survivors,
          ...reprieved,
        ],
        // A value goes with the last record that used it.
        holdValues: { ids: uses.filter(({ used }) => !used).map(({ id }) => id), until: null },
        index: lease,
        audit: [eventOf(caller, deletion.action, space.id, distinct([...deletion.ids, ...ids]), now)],
        journal,
      },
      result: { ids, lease },
    };
  });
}

/** Each commit has an entry of its own, so that a replay does no more than was done. */
function entryOf(tenant: string, { space, ids, valueIds, at }: Order): JournalEvent {
  return { kind: 'deletion', tenant, space, ids, valueIds, at };
}

/** Ends the time for which values are kept after their last use, as of when the deletion was asked for. */
async function release(
  parts: ForgetParts,
  caller: Caller,
  { space, valueIds, action, at }: Order,
): Promise<void> {
  await parts.spaces.change(space, async () => {
    const uses = await parts.stores.ledger.values.uses(space, valueIds);
    // One that was used again after the deletion is the user's word anew.
    const ids = uses
      .filter(
        ({ heldUntil }) => heldUntil !== null && heldUntil > at && heldUntil <= at + UNUSED_VALUE_LIFETIME,
      )
      .map(({ id }) => id);
    const change = {
      holdValues: { ids, until: at },
      audit: [eventOf(caller, action, space, ids, parts.clock())],
    };
    return { change: ids.length > 0 ? change : null, result: null };
  });
}
