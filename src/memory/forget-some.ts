import { userFor } from '../auth/permissions.js';
import { SELECTORS, type Deletion, type DeletionRequest } from '../contract/deletions.js';
import type { Caller, User } from '../domain/access.js';
import { LIMITS } from '../domain/limits.js';
import { isFact } from '../domain/records.js';
import { formatToken } from '../domain/tokens.js';
import { cascadeFrom } from '../forget/cascade.js';
import { deleteRecords } from '../forget/delete.js';
import { select } from '../forget/select.js';
import { closeSession } from '../forget/suppression.js';
import { applyLease } from './indexing.js';
import type { MemoryParts } from './parts.js';

/** Forgets a session, a time range, an agent's writes, a tag or a value, with all that derives from them alone. */
export async function forgetSome(
  parts: MemoryParts,
  caller: Caller,
  request: DeletionRequest,
): Promise<Deletion> {
  const { ledger } = parts.stores;
  const user = await userFor(parts.tenants, caller, request.userId);
  const session = await parts.tenants.session(user, request.sessionId);
  const space = await parts.spaces.find(user);
  if (!space)
    return { status: await statusWithout(parts, user, request), memories: 0, facts: 0, tokens: [], ids: [] };

  const given = SELECTORS.filter((name) => request[name] !== undefined);
  // Closed before it is searched, so that nothing is written to it behind the search.
  if (session !== null && given.length === 1 && !request.dryRun) await closeSession(parts, space, session);

  const { ids, lingers, values } = await select(ledger, space, request, session);
  const doomed = (await cascadeFrom(ledger, space, ids)).doomed.filter(({ deletedAt }) => deletedAt === null);
  const facts = doomed.filter(isFact).length;
  const going = {
    memories: doomed.length - facts,
    facts,
    tokens: values.map(({ token }) => formatToken(token)),
    ids: doomed.slice(0, LIMITS.pageSize).map(({ id }) => id),
  };
  if (request.dryRun) return { status: 'preview', ...going };

  // With another selector beside it, the value itself goes only if those records were its last.
  const valueIds = given.length === 1 ? values.map(({ id }) => id) : [];
  const { leases, purged } =
    ids.length + valueIds.length > 0
      ? await deleteRecords(parts, caller, { space: space.id, ids, valueIds, action: 'deletion' })
      : { leases: [], purged: true };
  for (const lease of leases) await applyLease(parts, lease);
  if (purged && !lingers) return { status: 'completed', ...going };
  return { status: (await ledger.spaces.get(space.id))?.held ? 'held' : 'pending', ...going };
}

/** A user who is being erased is hidden already, and their erasure will take it all. */
async function statusWithout(
  { stores }: MemoryParts,
  user: User,
  { dryRun }: DeletionRequest,
): Promise<Deletion['status']> {
  if (dryRun) return 'preview';
  const space = await stores.ledger.spaces.find(user);
  return !space?.fenced ? 'completed' : space.held ? 'held' : 'pending';
}
