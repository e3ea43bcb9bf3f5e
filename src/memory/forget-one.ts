import { userFor } from '../auth/permissions.js';
import type { Caller } from '../domain/access.js';
import { MemveilError } from '../domain/errors.js';
import { isFact } from '../domain/records.js';
import { deleteRecords } from '../forget/delete.js';
import type { Ledger } from '../stores/ledger/port.js';
import { agentLabel } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import { applyLease } from './indexing.js';
import type { MemoryParts } from './parts.js';

interface Target {
  what: 'memory' | 'fact';
  id: string;
  userId: string | undefined;
}

/** Forgets one memory or fact, with all that derives from it alone. */
export async function forgetOne(parts: MemoryParts, caller: Caller, target: Target): Promise<void> {
  const space = await parts.spaces.find(await userFor(parts.tenants, caller, target.userId));
  if (!space || !(await exists(parts.stores.ledger, space, caller, target))) {
    throw new MemveilError('not_found', `This user has no such ${target.what}.`);
  }
  const { leases } = await deleteRecords(parts, caller, {
    space: space.id,
    ids: [target.id],
    valueIds: [],
    action: `${target.what}.delete`,
  });
  for (const lease of leases) await applyLease(parts, lease);
}

/** A memory that has aged out can still be deleted for as long as a fact names it as a source. */
async function exists(
  ledger: Ledger,
  space: OpenSpace,
  caller: Caller,
  { what, id }: Target,
): Promise<boolean> {
  const [record] = await ledger.records.get(space.id, [id]);
  if (!record)
    return (
      what === 'memory' &&
      (await ledger.records.derivedFrom(space.id, [id])).some(({ deletedAt }) => deletedAt === null)
    );
  const hidden = record.private && record.agent !== agentLabel(space.cipher, caller.agent);
  return record.deletedAt === null && !hidden && isFact(record) === (what === 'fact');
}
