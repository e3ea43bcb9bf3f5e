import { requireUnbound } from '../auth/permissions.js';
import type { Page } from '../contract/common.js';
import type { ListedPerson, ListPeopleQuery } from '../contract/compliance/people.js';
import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import { eventOf } from '../domain/audit.js';
import { idsOf } from '../platform/lists.js';
import { toIso } from '../platform/time.js';
import { forgetRulesOf } from '../records/kinds.js';
import type { Services } from '../services.js';
import type { Space } from '../stores/ledger/port.js';

const ACTIVITY: readonly AuditAction[] = [
  'memory.write',
  'task.write',
  'relay.send',
  'fact.write',
  'mask',
  'recall',
  'person.merge',
];

/** Lists the tenant's users. The order is fixed, but means nothing: the ledger cannot read the ids. */
export async function listPeople(
  services: Services,
  caller: Caller,
  { only, cursor = '', limit }: ListPeopleQuery,
): Promise<Page<ListedPerson>> {
  requireUnbound(caller, 'list users');
  const [{ ledger }, now] = [services.stores, services.clock()];
  const found = await ledger.spaces.users(caller.tenant, { only, after: cursor, limit: limit + 1 });
  const spaces = found.slice(0, limit);
  // This also commits the recalls that are still buffered, which count as activity.
  await services.audit.flush([eventOf(caller, 'person.list', null, idsOf(spaces), now)]);
  const suppressed = await ledger.suppressions.closedAmong(
    caller.tenant,
    spaces.map(({ lookup }) => lookup),
    now,
  );

  const items: ListedPerson[] = [];
  for (const space of spaces) {
    const counts = { memories: 0, facts: 0, others: 0 };
    for (const [kind, count] of await ledger.records.countByKind(space.id, now))
      counts[forgetRulesOf({ kind }).countedAs] += count;
    items.push({
      userId: await services.spaces.userIdOf(space),
      ref: space.id,
      ...counts,
      lastActiveAt: toIso(await ledger.audit.lastAt(space.id, ACTIVITY)),
      ...standingOf(space),
      suppressed: suppressed.includes(space.lookup),
    });
  }
  return { items, nextCursor: found.length > limit ? (spaces.at(-1)?.lookup ?? null) : null };
}

export function standingOf({
  fenced,
  held,
  restrictedAt,
}: Space): Pick<ListedPerson, 'state' | 'held' | 'restricted'> {
  return { state: fenced ? 'being_erased' : 'stored', held, restricted: restrictedAt !== null };
}
