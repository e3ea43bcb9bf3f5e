import { idempotencyOf } from '../auth/idempotency.js';
import { userFor } from '../auth/permissions.js';
import type { Erasure as ErasureReply, ErasureRequest } from '../contract/compliance/erasures.js';
import type { Caller } from '../domain/access.js';
import type { Services } from '../services.js';
import { flushJournal } from '../stores/journaling.js';
import { advanceErasure } from './erasure/advance.js';
import { fenceUser } from './erasure/fence.js';
import { getErasure } from './erasure/read-erasures.js';
import { suppress } from './suppression.js';

/** Fence and journal. Then `advanceErasure` destroys the key, purges and counts each store, and signs the receipt. */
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
  await advanceErasure(services, caller, erasure, { patient: true });
  return getErasure(services, caller, erasure.id);
}
