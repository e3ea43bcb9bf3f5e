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
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import { purgeRecords, purgeValues } from '../purge.js';
import { hidingOf } from './cascade.js';

export interface DeletionTarget {
  space: SpaceId;
  ids: string[];
  /** Vault entries to remove, however recently they were used. */
  valueIds: string[];
  action: AuditAction;
}

/** `isJournaled` is true when the deletion is replayed from the journal. */
type DeletionOrder = DeletionTarget & { at: Instant; isJournaled: boolean };

const IDS_PER_COMMIT = 500;

/** Deletes and journals, and then updates the indexes. */
export async function deleteAndIndex(
  services: Services,
  caller: Caller,
  deletion: DeletionTarget,
): Promise<void> {
  const order = { ...deletion, at: services.clock(), isJournaled: false };
  const leases = await journaled(services.stores, () => applyDeletion(services, caller, order));
  for (const lease of leases) await applyLease(services, lease);
}

/**
 * Marks the records and their cascade as deleted, and tries to purge them. The sweeper does the rest.
 * Returns the index work that is left for the caller.
 */
export async function applyDeletion(
  services: Services,
  caller: Caller,
  deletion: DeletionOrder,
): Promise<Lease[]> {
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
  await tryToPurge(services, caller, { space, ids: batches.flatMap(({ ids }) => ids), valueIds });
  return batches.map(({ lease }) => lease);
}

/** Purges records and values that are already hidden. After a failure they stay due, for the sweeper. */
export async function tryToPurge(
  services: Services,
  caller: Caller,
  { space, ids, valueIds }: Omit<DeletionTarget, 'action'>,
): Promise<void> {
  try {
    for (const batch of chunks(ids, IDS_PER_COMMIT)) await purgeRecords(services, caller, space, batch);
    if (valueIds.length > 0) await purgeValues(services, caller, space, valueIds);
  } catch (error) {
    services.log.warn(
      { ...errorFields(error), traceId: caller.traceId },
      'deleted records are hidden but could not be purged, and the sweeper will try again',
    );
  }
}

function markDeleted(
  services: Services,
  caller: Caller,
  deletion: DeletionOrder,
): Promise<{ ids: string[]; lease: Lease } | null> {
  const { ledger } = services.stores;
  return services.spaces.change(
    deletion.space,
    async (space) => {
      const now = services.clock();
      const { deleted, changed, runningOn, released } = await hidingOf(ledger, space, deletion.ids, now);
      // Journaled even if the ledger no longer has the records, because a backup may.
      const journal = deletion.isJournaled ? undefined : entryOf(space.tenant, deletion);
      if (changed.length === 0) return { change: journal ? { journal } : null, result: null };

      const ids = idsOf(deleted);
      const lease = leaseFor(space.id, runningOn, now);
      return {
        change: {
          put: changed,
          keepValues: { ids: released, until: null },
          index: lease,
          audit: [eventOf(caller, deletion.action, space.id, distinct([...deletion.ids, ...ids]), now)],
          journal,
        },
        result: { ids, lease },
      };
    },
    EVEN_RESTRICTED,
  );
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
  await services.spaces.change(
    space,
    async () => {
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
    },
    EVEN_RESTRICTED,
  );
}
