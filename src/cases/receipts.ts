/** The receipt of a case. An erasure has its own kind of receipt, with a line for each store. */
import type { CaseFindings, CaseReceipt, SignedCaseReceipt } from '../contract/compliance/cases.js';
import type { Sealed } from '../domain/brands.js';
import { toIso, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import type { JournalEvent } from '../stores/keys/port.js';
import type { Case } from '../stores/ledger/port.js';
import type { Cipher } from '../vault/keys/cipher.js';
import { openDetails } from './details.js';

export const CASE_RECEIPT_TYPE = 'memveil-request-receipt+jws';

export interface Completed {
  done: Case & { completedAt: Instant; receipt: Sealed };
  /** Keeps a request with a reference in the list after a restore. A case across a tenant is journaled when it begins. */
  journal: JournalEvent | undefined;
}

/** The case as completed now, with its signed receipt. The receipt names no user and no value. */
export async function withReceipt(
  { tenants, signer, clock }: Services,
  opened: Case,
  found: Omit<CaseFindings, 'notice'>,
): Promise<Completed> {
  const { id, tenant, kind, requestedAt } = opened;
  const [cipher, completedAt] = [await tenants.cipher(tenant), clock()];
  const { notice, left, reference, receivedAt = requestedAt } = openDetails(cipher, id, opened.request);
  const times = {
    receivedAt: toIso(receivedAt),
    requestedAt: toIso(requestedAt),
    completedAt: toIso(completedAt),
  };
  const signed: SignedCaseReceipt = {
    notice,
    version: 1,
    id,
    tenant,
    kind,
    reference,
    ...times,
    ...found,
    left,
  };
  const receipt: CaseReceipt = { notice, ...found, left, jws: await signer.sign(CASE_RECEIPT_TYPE, signed) };
  const done = { ...opened, completedAt, receipt: cipher.seal(`receipt:${id}`, receipt) };
  const { space, tally, request, plan } = opened;
  const entry = {
    kind: 'case',
    tenant,
    at: completedAt,
    id,
    of: kind,
    space,
    requestedAt,
    tally,
    request,
    receipt: done.receipt,
  } as const;
  return { done, journal: reference === null || plan ? undefined : entry };
}

export function openCaseReceipt(cipher: Cipher, id: string, sealed: Sealed): CaseReceipt {
  return cipher.open(`receipt:${id}`, sealed) as CaseReceipt;
}
