import { eventOf } from '../audit/events.js';
import { userFor } from '../auth/permissions.js';
import type { Caller, User } from '../domain/access.js';
import type { ForgetParts } from './parts.js';

/** Refuses writes for a user from now on. Only the keyed hash of their id is kept. */
export async function suppress({ stores, clock }: ForgetParts, user: User): Promise<void> {
  await stores.keys.journal.append({ kind: 'suppression', ...user, lifted: false, at: clock() });
  await stores.ledger.bars.add(user);
}

export async function liftSuppression(
  parts: ForgetParts,
  caller: Caller,
  userId: string | undefined,
): Promise<void> {
  const { stores, tenants, clock } = parts;
  const user = await userFor(tenants, caller, userId);
  await stores.keys.journal.append({ kind: 'suppression', ...user, lifted: true, at: clock() });
  await stores.ledger.bars.lift(user);
  await parts.audit.flush([eventOf(caller, 'suppression.lift', null, [], clock())]);
}
