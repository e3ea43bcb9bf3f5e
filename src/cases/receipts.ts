/** The receipt of a case. An erasure has its own kind of receipt, with a line for each store. */
import type { CaseFindings, CaseReceipt, SignedCaseReceipt } from '../contract/compliance/cases.js';
import type { Sealed } from '../domain/brands.js';
import { toIso, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import type { Case } from '../stores/ledger/port.js';
import type { Cipher } from '../vault/keys/cipher.js';
import { openDetails } from './details.js';

export const CASE_RECEIPT_TYPE = 'memveil-request-receipt+jws';

/** The case as completed now, with its signed receipt. The receipt names no user and no value. */
export async function withReceipt(
  { tenants, signer, clock }: Services,
  opened: Case,
  found: Omit<CaseFindings, 'notice'>,
): Promise<Case & { completedAt: Instant; receipt: Sealed }> {
  const { id, tenant, kind, requestedAt } = opened;
  const [cipher, completedAt] = [await tenants.cipher(tenant), clock()];
  const { notice, reference, receivedAt = requestedAt } = openDetails(cipher, id, opened.request);
  const times = {
    receivedAt: toIso(receivedAt),
    requestedAt: toIso(requestedAt),
    completedAt: toIso(completedAt),
  };
  const signed: SignedCaseReceipt = { notice, version: 1, id, tenant, kind, reference, ...times, ...found };
  const receipt: CaseReceipt = { notice, ...found, jws: await signer.sign(CASE_RECEIPT_TYPE, signed) };
  return { ...opened, completedAt, receipt: cipher.seal(`receipt:${id}`, receipt) };
}

export function openCaseReceipt(cipher: Cipher, id: string, sealed: Sealed): CaseReceipt {
  return cipher.open(`receipt:${id}`, sealed) as CaseReceipt;
}
