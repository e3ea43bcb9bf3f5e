import { userFor } from '../auth/permissions.js';
import type { Caller, User } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import type { Blind } from '../domain/brands.js';
import { ERASED_SESSION_CLOSURE } from '../domain/retention.js';
import type { Services } from '../services.js';
import { journaled } from '../stores/journaling.js';
import type { Space } from '../stores/ledger/port.js';

/** Refuses a user's writes, or with `lifted` allows them again. Stores only a keyed hash of their id. */
export async function suppress(
  { stores, clock }: Services,
  user: User,
  { lifted = false } = {},
): Promise<void> {
  const event = { kind: 'suppression', ...user, lifted, at: clock() } as const;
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

export async function liftSuppression(
  services: Services,
  caller: Caller,
  userId: string | undefined,
): Promise<void> {
  const { tenants, clock } = services;
  const user = await userFor(tenants, caller, userId);
  await suppress(services, user, { lifted: true });
  await services.audit.flush([eventOf(caller, 'suppression.lift', null, [], clock())]);
}
