import { idempotencyOf } from '../auth/idempotency.js';
import { userFor } from '../auth/permissions.js';
import type { Erasure as ErasureReply, ErasureRequest } from '../contract/compliance/erasures.js';
import type { Caller } from '../domain/access.js';
import type { Services } from '../services.js';
import { flushJournal } from '../stores/journaling.js';
import type { Erasure } from '../stores/ledger/port.js';
import { fenceUser } from './erasure/fence.js';
import {
  completeWithoutSpace,
  completeWithReceipt,
  pendingOnFailure,
  type ErasureOutcome,
} from './erasure/outcome.js';
import { destroyKey, purgeSpace } from './erasure/purge-space.js';
import { getErasure } from './erasure/read-erasures.js';
import { receiptContents } from './erasure/receipts.js';
import { writesHaveSettled } from './erasure/writes-in-flight.js';
import { suppress } from './suppression.js';

/** Closes the user's space to reads and writes (the fence), journals that, and then erases as far as it can. */
export async function erase(
  services: Services,
  caller: Caller,
  request: ErasureRequest,
  idempotencyKey?: string,
): Promise<ErasureReply> {
  const user = await userFor(services.tenants, caller, request.userId);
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

  // Suppressed before the space is looked up, so that no write can create a space afterwards.
  if (request.suppress) await suppress(services, user);
  const erasure = await fenceUser(services, caller, user, { reference: request.reference, idempotency });
  await advanceErasure(services, caller, erasure, { inRequest: true });
  return getErasure(services, caller, erasure.id);
}

/** Destroy the key, purge and count, sign the receipt. Any process can repeat any step, so progress is not recorded. */
export function advanceErasure(
  services: Services,
  caller: Caller,
  erasure: Erasure,
  { inRequest }: { inRequest: boolean },
): Promise<ErasureOutcome> {
  return pendingOnFailure(services, erasure, inRequest, async () => {
    const { tenant, scope, space } = erasure;
    const attempt = { caller, erasure, cipher: await services.tenants.cipher(tenant) };
    if (scope === 'tenant' || space === null) return completeWithoutSpace(services, attempt);

    const key = await destroyKey(services, tenant, space);
    if (key === 'held') return 'held';
    if (!(await writesHaveSettled(services, space, { wait: inRequest }))) return 'pending';
    const counts = await purgeSpace(services, erasure, space);
    if (key !== 'gone' || !counts) return 'pending';
    const users = scope === 'user' ? 1 : 0;
    return completeWithReceipt(services, attempt, receiptContents(services.stores, counts, users));
  });
}
