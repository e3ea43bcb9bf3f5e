import { personFor, requireUnbound } from '../auth/permissions.js';
import { openDetails } from '../cases/details.js';
import type { Page, PersonQuery } from '../contract/common.js';
import type { Suppression, SuppressionsQuery } from '../contract/compliance/erasures.js';
import type { Caller, User } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import type { Blind } from '../domain/brands.js';
import { ERASED_SESSION_CLOSURE } from '../domain/retention.js';
import { MemveilError } from '../platform/errors.js';
import { toIso } from '../platform/time.js';
import type { Services } from '../services.js';
import { journaled } from '../stores/journaling.js';
import type { Space } from '../stores/ledger/port.js';

/** Refuses a user's writes, or with `lifted` allows them again. Stores only a keyed hash of their id. */
export async function suppress(
  { stores, clock }: Services,
  user: User,
  { lifted = false, erasure }: { lifted?: boolean; erasure?: string },
): Promise<void> {
  const event = { kind: 'suppression', ...user, lifted, erasure, at: clock() } as const;
  await journaled(stores, () => stores.ledger.suppressions.suppress(event));
}

export async function isSuppressed({ stores, clock }: Services, { tenant, lookup }: User): Promise<boolean> {
  return (await stores.ledger.suppressions.closedAmong(tenant, [lookup], clock())).length > 0;
}

/** Refuses writes to a session for a day, so that a chat loop which resends its transcript cannot undo a deletion. */
export async function closeSession(
  { stores, clock }: Services,
  { id, tenant }: Space,
  session: Blind,
): Promise<void> {
  const at = clock();
  const event = { kind: 'closure', tenant, space: id, session, at } as const;
  await journaled(stores, () =>
    stores.ledger.suppressions.closeSession({ id, tenant }, session, at + ERASED_SESSION_CLOSURE, event),
  );
}

export async function listSuppressions(
  { stores: { ledger }, tenants }: Services,
  caller: Caller,
  { cursor = '', limit }: SuppressionsQuery,
): Promise<Page<Suppression>> {
  requireUnbound(caller, 'list suppressions');
  const cipher = await tenants.cipher(caller.tenant);
  const rows = await ledger.suppressions.list(caller.tenant, cursor, limit + 1);
  const items: Suppression[] = [];
  for (const { lookup: id, erasure: erasureId } of rows.slice(0, limit)) {
    const erasure = erasureId === null ? null : await ledger.erasures.get(erasureId);
    const reference = erasure && openDetails(cipher, erasure.id, erasure.request).reference;
    items.push({ id, erasureId, reference, since: toIso(erasure?.requestedAt ?? null) });
  }
  return { items, nextCursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

export async function liftSuppression(
  services: Services,
  caller: Caller,
  person: PersonQuery,
): Promise<void> {
  await lift(services, caller, await personFor(services, caller, person));
}

/** `id` is from the list of suppressions. */
export async function liftListedSuppression(services: Services, caller: Caller, id: string): Promise<void> {
  requireUnbound(caller, 'lift a suppression by its id');
  const user = await services.stores.ledger.suppressions.find(caller.tenant, id);
  if (!user) throw new MemveilError('not_found', 'There is no such suppression.');
  await lift(services, caller, user);
}

async function lift(services: Services, caller: Caller, user: User): Promise<void> {
  await suppress(services, user, { lifted: true });
  await services.audit.flush([eventOf(caller, 'suppression.lift', null, [], services.clock())]);
}
