import type { Caller } from '../../domain/access.js';
import type { AuditAction } from '../../domain/audit-actions.js';
import { eventOf } from '../../domain/audit.js';
import type { SpaceId } from '../../domain/brands.js';
import { UNUSED_VALUE_LIFETIME } from '../../domain/retention.js';
import { applyLease } from '../../indexing/outbox.js';
import { chunks, distinct, idsOf } from '../../platform/lists.js';
import { errorFields } from '../../platform/log.js';
import type { Instant } from '../../platform/time.js';
import { forgetRulesOf } from '../../records/kinds.js';
import type { Services } from '../../services.js';
import { journaled } from '../../stores/journaling.js';
import type { JournalEvent } from '../../stores/keys/port.js';
import { leaseFor } from '../../stores/ledger/jobs.js';
import type { Lease } from '../../stores/ledger/port.js';
import { purgeRecords, purgeValues, recordsIn } from '../purge.js';
import { cascadeFrom, factsThatRunOn } from './cascade.js';

export interface DeletionTarget {
  space: SpaceId;
  ids: string[];
  /** Vault entries to remove, however recently they were used. */
  valueIds: string[];
  action: AuditAction;
}

export interface Deleted {
  /** Index work that is left for the caller. */
  leases: Lease[];
  /** False while an outage, a write in flight or a hold keeps anything from being purged. */
  purged: boolean;
}

/** `isJournaled` is true when the deletion is replayed from the journal. */
type DeletionOrder = DeletionTarget & { at: Instant; isJournaled: boolean };

const IDS_PER_COMMIT = 500;

/** Deletes and journals, and then updates the indexes. Returns whether everything deleted is purged too. */
export async function deleteAndIndex(
  services: Services,
  caller: Caller,
  deletion: DeletionTarget,
): Promise<boolean> {
  const order = { ...deletion, at: services.clock(), isJournaled: false };
  const { leases, purged } = await journaled(services.stores, () => applyDeletion(services, caller, order));
  for (const lease of leases) await applyLease(services, lease);
  return purged;
}

/** Marks the records and their cascade as deleted, and tries to purge them. The sweeper does the rest. */
export async function applyDeletion(
  services: Services,
  caller: Caller,
  deletion: DeletionOrder,
): Promise<Deleted> {
  const { space, valueIds } = deletion;
  const hidden = [];
  // A record from an older backup may contain a value that the record had dropped by the time of the
  // deletion.
  const mayHaveDropped = (await services.stores.ledger.records.using(space, valueIds)).filter(
    (record) => forgetRulesOf(record).dropsValues && record.at < deletion.at,
  );
  const [first = [], ...further] = chunks(
    distinct([...deletion.ids, ...idsOf(mayHaveDropped)]),
    IDS_PER_COMMIT,
  );
  for (const ids of [first, ...further])
    hidden.push(await markDeleted(services, caller, { ...deletion, ids }));
  if (valueIds.length > 0) await releaseValues(services, caller, deletion);
  const batches = hidden.filter((batch) => batch !== null);
  const leases = batches.map(({ lease }) => lease);

  try {
    let left = 0;
    for (const { ids } of batches) {
      const purged = await purgeRecords(services, caller, space, ids);
      // The sweeper may have purged some of the records already.
      if (recordsIn(purged) < ids.length)
        left += (await services.stores.ledger.records.get(space, ids)).length;
    }
    if (valueIds.length > 0) await purgeValues(services, caller, space, valueIds);
    return {
      leases,
      purged: left + (await services.stores.ledger.values.uses(space, valueIds)).length === 0,
    };
  } catch (error) {
    services.log.warn(
      { ...errorFields(error), traceId: caller.traceId },
      'deleted records are hidden but could not be purged, and the sweeper will try again',
    );
    return { leases, purged: false };
  }
}

function markDeleted(
  services: Services,
  caller: Caller,
  deletion: DeletionOrder,
): Promise<{ ids: string[]; lease: Lease } | null> {
  const { ledger } = services.stores;
  return services.spaces.change(deletion.space, async (space) => {
    const now = services.clock();
    const cascade = await cascadeFrom(space, deletion.ids);
    const deleted = cascade.deleted.filter((record) => record.deletedAt === null);
    // Journaled even if the ledger no longer has the records, because a backup may.
    const journal = deletion.isJournaled ? undefined : entryOf(space.tenant, deletion);
    if (deleted.length + cascade.survivors.length === 0)
      return { change: journal ? { journal } : null, result: null };

    const ids = deleted.map(({ id }) => id);
    const runningOn = await factsThatRunOn(space, cascade, now);
    const survivors = cascade.survivors.filter(({ id }) => !runningOn.some((fact) => fact.id === id));
    const valueIds = distinct(deleted.flatMap((record) => record.valueIds));
    const uses = await ledger.values.uses(space.id, valueIds, { liveAt: now, except: ids });
    const lease = leaseFor(space.id, runningOn, now);
    return {
      change: {
        put: [
          ...deleted.map((record) => ({ ...record, deletedAt: now, sourceKey: null })),
          ...survivors,
          ...runningOn,
        ],
        // A value leaves the vault with the last record that used it.
        keepValues: { ids: uses.filter(({ used }) => !used).map(({ id }) => id), until: null },
        index: lease,
        audit: [eventOf(caller, deletion.action, space.id, distinct([...deletion.ids, ...ids]), now)],
        journal,
      },
      result: { ids, lease },
    };
  });
}

/** Each commit has its own journal entry, so that a replay deletes no more than the original did. */
function entryOf(tenant: string, { space, ids, valueIds, at }: DeletionOrder): JournalEvent {
  return { kind: 'deletion', tenant, space, ids, valueIds, at };
}

/** Ends the period for which these values are kept after their last use, as of the time of the deletion. */
async function releaseValues(
  services: Services,
  caller: Caller,
  { space, valueIds, action, at }: DeletionOrder,
): Promise<void> {
  await services.spaces.change(space, async () => {
    const uses = await services.stores.ledger.values.uses(space, valueIds);
    // A value that the user has sent again since the deletion stays.
    const ids = uses
      .filter(
        ({ keptUntil }) => keptUntil !== null && keptUntil > at && keptUntil <= at + UNUSED_VALUE_LIFETIME,
      )
      .map(({ id }) => id);
    const change = {
      keepValues: { ids, until: at },
      audit: [eventOf(caller, action, space, ids, services.clock())],
    };
    return { change: ids.length > 0 ? change : null, result: null };
  });
}
