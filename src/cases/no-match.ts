import type { Caller } from '../domain/access.js';
import { findHolders } from '../indexing/people/find-holders.js';
import { ifUnreadable } from '../platform/errors.js';
import type { Services } from '../services.js';

const SEARCH = 'POST /people/search or "memveil people search"';

/**
 * What to say first when a request names nobody. People write in with an e-mail address and not with a user id, so
 * their data may well be stored under another id.
 */
export async function noMatchNotice(
  services: Services,
  caller: Caller,
  userId: string | undefined,
  outcome: string,
): Promise<string> {
  const notice = `No user has this id, so ${outcome}.`;
  // A search reaches across users, which a credential for one user may never do.
  if (userId === undefined || caller.user !== null || !caller.scopes.includes('erase')) return notice;
  const { gap, holders } = await findHolders(services, caller.tenant, userId);
  const first = await holders[Symbol.asyncIterator]().next().catch(ifUnreadable(null));
  if (first?.done === false) {
    const found = first.value.isUserId
      ? 'is like the id of a stored user'
      : 'is a value that is still stored';
    return `${notice} But the id ${found}. Find the person with ${SEARCH}.`;
  }
  return first && gap === null
    ? `${notice} The person may be stored under another id. Look for their other details with ${SEARCH}.`
    : `${notice} The id may be a stored value, but some users cannot be searched yet. Try ${SEARCH} later.`;
}
