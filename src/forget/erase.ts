import { idempotencyOf } from '../auth/idempotency.js';
import { personFor } from '../auth/permissions.js';
import { referenceWarnings } from '../cases/personal-reference.js';
import type { Erasure as ErasureReply, ErasureRequest } from '../contract/compliance/erasures.js';
import type { Caller } from '../domain/access.js';
import type { Services } from '../services.js';
import { flushJournal } from '../stores/journaling.js';
import type { Erasure } from '../stores/ledger/port.js';
import { acceptErasure } from './erasure/accept.js';
import {
  completeFollowers,
  completeWithoutSpace,
  completeWithReceipt,
  pendingOnFailure,
  type ErasureOutcome,
} from './erasure/outcome.js';
import { destroyKey, purgeSpace } from './erasure/purge-space.js';
import { getErasure } from './erasure/read-erasures.js';
import { receiptContents } from './erasure/receipts.js';
import { writesHaveSettled } from './erasure/writes-in-flight.js';

/** Closes the user's space to reads and writes (the fence), journals that, and then erases as far as it can. */
export async function erase(
  services: Services,
  caller: Caller,
  request: ErasureRequest,
  idempotencyKey?: string,
): Promise<ErasureReply> {
  const idempotency = await idempotencyOf(services, caller, idempotencyKey, {
    operation: 'erase',
    body: request,
  });
  const [earlierId] = (await idempotency.earlierIds()) ?? [];
  if (earlierId !== undefined) {
    // The first request may have died between its commit and the journal.
    await flushJournal(services.stores);
    return getErasure(services, caller, earlierId);
  }

  const user = await personFor(services, caller, request);
  const warnings = await referenceWarnings(services, caller.tenant, request.reference, {
    user,
    named: [request.userId],
  });
  const erasure = await acceptErasure(services, caller, user, request, idempotency);
  await advanceErasure(services, caller, erasure, { inRequest: true });
  return { ...(await getErasure(services, caller, erasure.id)), warnings };
}

/** Destroy the key, purge and count, sign the receipt. Any process can repeat any step, so progress is not recorded. */
export function advanceErasure(
  services: Services,
  caller: Caller,
  erasure: Erasure,
  { inRequest }: { inRequest: boolean },
): Promise<ErasureOutcome> {
  return pendingOnFailure(services, erasure, inRequest, async () => {
    const { tenant, scope, space, follows } = erasure;
    const leader = follows && (await services.stores.ledger.erasures.ofSpace(follows));
    if (leader?.completedAt === null) return advanceErasure(services, caller, leader, { inRequest });
    if (follows) return completeFollowers(services, caller, follows);
    const attempt = { caller, erasure, cipher: await services.tenants.cipher(tenant) };
    if (scope === 'tenant' || space === null) return completeWithoutSpace(services, attempt);

    const key = await destroyKey(services, tenant, space);
    if (key === 'held') return 'held';
    if (!(await writesHaveSettled(services, space, { wait: inRequest }))) return 'pending';
    const counts = await purgeSpace(services, erasure, space);
    if (key !== 'gone' || !counts) return 'pending';
    const users = scope === 'user' ? 1 : 0;
    await completeWithReceipt(services, attempt, receiptContents(services.stores, counts, users));
    return completeFollowers(services, caller, space);
  });
}
