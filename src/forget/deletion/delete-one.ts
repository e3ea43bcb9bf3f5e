import { accessOf, narrowedTo, placeFor, requireLayer } from '../../auth/permissions.js';
import type { DeleteQuery } from '../../contract/common.js';
import type { Caller } from '../../domain/access.js';
import { isFact, isFor, isMemory, ofKind, type LedgerRecord } from '../../domain/records.js';
import { requireOwner } from '../../records/kinds/task.js';
import { notFound } from '../../records/read.js';
import type { Services } from '../../services.js';
import { openWork } from '../../vault/bodies.js';
import { writerOf } from '../../vault/labels.js';
import { deleteAndIndex } from './delete.js';

const TARGETS = {
  memory: { is: isMemory, layer: 'messages' },
  fact: { is: isFact, layer: 'facts' },
  task: { is: ofKind('task'), layer: 'tasks' },
} as const;

interface Target extends DeleteQuery {
  what: keyof typeof TARGETS;
  id: string;
}

/** Deletes one memory, fact or task, and the records that derive only from it. */
export async function deleteOne(services: Services, caller: Caller, target: Target): Promise<void> {
  const { what, id } = target;
  requireLayer(caller, TARGETS[what].layer);
  const acting = target.ref === undefined ? caller : await narrowedTo(services, caller, target);
  const space = await services.spaces.at(
    await placeFor(services.tenants, acting, target, 'write'),
    accessOf(caller),
  );
  if (!space) throw notFound(what);
  const reader = writerOf(space, acting, services.clock());
  const isThere = (record: LedgerRecord): boolean => record.deletedAt === null && isFor(record, reader);

  const [record] = await space.records.get([id]);
  // A memory that has aged out can still be deleted while any record names it as a source.
  const exists = record
    ? isThere(record) && TARGETS[what].is(record)
    : what === 'memory' && (await space.records.derivedFrom([id])).some(isThere);
  if (!exists) throw notFound(what);
  if (record && ofKind('task')(record)) requireOwner(caller, openWork<'task'>(space, record));
  await deleteAndIndex(services, caller, {
    space: space.id,
    ids: [id],
    valueIds: [],
    action: `${what}.delete`,
  });
}
