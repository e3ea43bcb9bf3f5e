import { placeFor, requireLayer } from '../../auth/permissions.js';
import { WhereQuery } from '../../contract/common.js';
import type { Caller } from '../../domain/access.js';
import { isFact, isFor, isMemory, ofKind, type LedgerRecord } from '../../domain/records.js';
import { applyLease } from '../../indexing/outbox.js';
import type { MemoryParts } from '../../memory-parts.js';
import { noSuch } from '../../records/read.js';
import { requireOwner } from '../../tasks/obstacles.js';
import { openWork } from '../../vault/bodies.js';
import { writerOf } from '../../vault/labels.js';
import { deleteRecords, type Deletion } from './delete.js';

const KINDS = {
  memory: { is: isMemory, layer: 'messages' },
  fact: { is: isFact, layer: 'facts' },
  task: { is: ofKind('task'), layer: 'tasks' },
} as const;

interface Target extends WhereQuery {
  what: keyof typeof KINDS;
  id: string;
}

/** Forgets one memory, fact or task, with all that derives from it alone. */
export async function forgetOne(parts: MemoryParts, caller: Caller, target: Target): Promise<void> {
  const { what, id } = target;
  requireLayer(caller, KINDS[what].layer);
  const space = await parts.spaces.at(await placeFor(parts.tenants, caller, target, 'write'));
  if (!space) throw noSuch(what);
  const reader = writerOf(space, caller, parts.clock());
  const isThere = (record: LedgerRecord): boolean => record.deletedAt === null && isFor(record, reader);

  const [record] = await space.records.get([id]);
  // A memory that has aged out can still be deleted for as long as anything names it as a source.
  const exists = record
    ? isThere(record) && KINDS[what].is(record)
    : what === 'memory' && (await space.records.derivedFrom([id])).some(isThere);
  if (!exists) throw noSuch(what);
  if (record && ofKind('task')(record)) requireOwner(caller, openWork<'task'>(space, record));
  await forget(parts, caller, { space: space.id, ids: [id], valueIds: [], action: `${what}.delete` });
}

/** Deletes, and brings the indexes up to date with what that changed. Says whether all of it is purged too. */
export async function forget(parts: MemoryParts, caller: Caller, deletion: Deletion): Promise<boolean> {
  const { leases, purged } = await deleteRecords(parts, caller, deletion);
  for (const lease of leases) await applyLease(parts, lease);
  return purged;
}
