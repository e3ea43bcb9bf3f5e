import { eventOf } from '../audit/events.js';
import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit.js';
import type { SpaceId } from '../domain/brands.js';
import { distinct } from '../domain/lists.js';
import { errorFields } from '../domain/log.js';
import { leaseFor } from '../stores/ledger/jobs.js';
import type { Lease } from '../stores/ledger/port.js';
import { cascadeFrom, reprievedFacts } from './cascade.js';
import type { ForgetParts } from './parts.js';
import { purgeRecords } from './purge.js';

export interface Deletion {
  space: SpaceId;
  ids: string[];
  action: AuditAction;
}

/** Journals a deletion and carries it out. Returns the index work that it leaves for the caller. */
export async function deleteRecords(
  parts: ForgetParts,
  caller: Caller,
  deletion: Deletion,
): Promise<Lease | null> {
  const { space, ids } = deletion;
  await parts.stores.keys.journal.append({
    kind: 'deletion',
    tenant: caller.tenant,
    space,
    ids,
    at: parts.clock(),
  });
  return applyDeletion(parts, caller, deletion);
}

/** One commit hides the records and all that derives from them alone. Purging them can then wait for a store that is down. */
export async function applyDeletion(
  parts: ForgetParts,
  caller: Caller,
  deletion: Deletion,
): Promise<Lease | null> {
  const { ledger } = parts.stores;
  const hidden = await parts.spaces.change(deletion.space, async (space) => {
    const now = parts.clock();
    const cascade = await cascadeFrom(ledger, space, deletion.ids);
    const doomed = cascade.doomed.filter((record) => record.deletedAt === null);
    if (doomed.length + cascade.survivors.length === 0) return { change: null, result: null };

    const ids = doomed.map(({ id }) => id);
    const reprieved = await reprievedFacts(ledger, space, cascade, now);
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
      },
      result: { ids, lease },
    };
  });
  if (!hidden) return null;

  try {
    await purgeRecords(parts, caller, deletion.space, hidden.ids);
  } catch (error) {
    parts.log.warn(
      { ...errorFields(error), traceId: caller.traceId },
      'deleted records are hidden, and the sweeper will purge them',
    );
  }
  return hidden.lease;
}
