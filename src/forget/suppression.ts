import { eventOf } from '../audit/events.js';
import { userFor } from '../auth/permissions.js';
import type { Caller, User } from '../domain/access.js';
import type { Blind } from '../domain/brands.js';
import { ERASED_SESSION_CLOSURE } from '../domain/retention.js';
import { journaled } from '../stores/journaling.js';
import type { Space } from '../stores/ledger/port.js';
import type { ForgetParts } from './parts.js';

/** Refuses writes for a user from now on, or no longer. Only the keyed hash of their id is kept. */
export async function suppress(
  { stores, clock }: ForgetParts,
  user: User,
  { lifted = false } = {},
): Promise<void> {
  const event = { kind: 'suppression', ...user, lifted, at: clock() } as const;
  await journaled(stores, () => stores.ledger.bars.suppress(event));
}

export async function isSuppressed(
  { stores, clock }: ForgetParts,
  { tenant, lookup }: User,
): Promise<boolean> {
  return (await stores.ledger.bars.among(tenant, [lookup], clock())).length > 0;
}

/** Refuses writes to a session for a day, so that a chat loop which resends its transcript cannot undo a deletion. */
export async function closeSession(
  { stores, clock }: ForgetParts,
  { id, tenant }: Space,
  session: Blind,
): Promise<void> {
  const at = clock();
  const event = { kind: 'closure', tenant, space: id, session, at } as const;
  await journaled(stores, () =>
    stores.ledger.bars.closeSession({ id, tenant }, session, at + ERASED_SESSION_CLOSURE, event),
  );
}

export async function liftSuppression(
  parts: ForgetParts,
  caller: Caller,
  userId: string | undefined,
): Promise<void> {
  const { tenants, clock } = parts;
  const user = await userFor(tenants, caller, userId);
  await suppress(parts, user, { lifted: true });
  await parts.audit.flush([eventOf(caller, 'suppression.lift', null, [], clock())]);
}
