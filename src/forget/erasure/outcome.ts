/** How one attempt at an erasure ends. */
import type { Caller } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import type { SpaceId } from '../../domain/brands.js';
import { isOutage } from '../../platform/errors.js';
import { errorFields } from '../../platform/log.js';
import type { Services } from '../../services.js';
import type { Erasure } from '../../stores/ledger/port.js';
import { Cipher } from '../../vault/keys/cipher.js';
import { webhooksFor } from '../../webhooks/endpoints.js';
import {
  detailsOfErasure,
  issueReceipt,
  receiptContents,
  receiptOf,
  sumOfReceipts,
  type ReceiptContents,
} from './receipts.js';

export type ErasureOutcome = 'completed' | 'pending' | 'held';

/** One attempt at an erasure. `cipher` is its tenant's, which seals the receipt. */
interface Attempt {
  caller: Caller;
  erasure: Erasure;
  cipher: Cipher;
}

/** Signs the receipt, and stores it with the erasure. */
export async function completeWithReceipt(
  { signer, stores, clock, webhooks }: Services,
  { caller, erasure, cipher }: Attempt,
  contents: ReceiptContents,
): Promise<'completed'> {
  const [{ id, tenant, scope, parent }, now] = [erasure, clock()];
  const space = erasure.space ?? erasure.follows;
  const receipt = await issueReceipt(signer, cipher, erasure, contents, now);
  const event = eventOf({ ...caller, tenant }, 'erasure.complete', space, [id], now);
  const merged = detailsOfErasure(cipher, erasure).merged ?? false;
  const data = { id, tenant, ref: space, scope, matched: contents.users > 0, merged };
  // The parts of a tenant's erasure send none.
  const announced =
    parent === null ? webhooksFor(webhooks, { type: 'erasure.completed', at: now, data }) : [];
  await stores.ledger.erasures.complete(id, now, receipt, event, announced);
  return 'completed';
}

/** Once a space is erased, each later request for it gets its own receipt, with the same findings. */
export async function completeFollowers(
  services: Services,
  caller: Caller,
  space: SpaceId,
): Promise<'completed'> {
  const { erasures } = services.stores.ledger;
  for (const erasure of await erasures.following(space)) {
    const [leader, cipher] = [await erasures.ofSpace(space), await services.tenants.cipher(erasure.tenant)];
    const receipt = leader && receiptOf(cipher, leader);
    if (!receipt) throw new RangeError('The erasure that this one follows has not completed');
    const { jws: _jws, ...contents } = receipt;
    await completeWithReceipt(services, { caller, erasure, cipher }, contents);
  }
  return 'completed';
}

/** An unknown user has nothing to purge. A tenant's erasure only waits for those of its spaces. */
export async function completeWithoutSpace(services: Services, attempt: Attempt): Promise<ErasureOutcome> {
  const [{ stores }, { erasure, cipher }] = [services, attempt];
  if (erasure.scope !== 'tenant')
    return completeWithReceipt(services, attempt, receiptContents(stores, null, 0));
  const waiting = await stores.ledger.erasures.waitingFor(erasure);
  return waiting ?? completeWithReceipt(services, attempt, await sumOfReceipts(stores, cipher, erasure));
}

/** A failure leaves the erasure open, for the background to try again. */
export async function pendingOnFailure(
  { log }: Services,
  { id }: Erasure,
  inRequest: boolean,
  steps: () => Promise<ErasureOutcome>,
): Promise<ErasureOutcome> {
  try {
    return await steps();
  } catch (error) {
    // The background retries every few seconds, so it logs an outage only at debug level.
    const level = !inRequest && isOutage(error) ? 'debug' : 'warn';
    log[level]({ ...errorFields(error), erasure: id }, 'an erasure is pending, and will be tried again');
    return 'pending';
  }
}

export interface Resumed {
  completed: number;
  pending: number;
}
