import { dueAfter, openDetails, type CaseDetails } from '../../cases/details.js';
import { CASE_RECEIPT_TYPE } from '../../cases/receipts.js';
import { SignedCaseReceipt } from '../../contract/compliance/cases.js';
import {
  SignedReceipt,
  type Erasure as ErasureReply,
  type Receipt,
} from '../../contract/compliance/erasures.js';
import type { Sealed } from '../../domain/brands.js';
import { pagesOf } from '../../domain/paging.js';
import { toIso, type Instant } from '../../platform/time.js';
import type { Erasure } from '../../stores/ledger/port.js';
import type { Stores } from '../../stores/stores.js';
import type { Cipher } from '../../vault/keys/cipher.js';
import { verifySigned, type Signer } from '../../vault/keys/signer.js';
import { LOCATION_NAMES, LOCATIONS, type DataLocation } from './counts.js';

const RECEIPT_TYPE = 'memveil-receipt+jws';
const NOT_ASKED = 'Not asked: the ledger knew no such user.';
const PAGE = 200;

export type ReceiptContents = Omit<Receipt, 'notice' | 'jws'>;
export type Counts = Record<DataLocation, { deleted: number; remaining: number }>;

/** In this file `cipher` is the tenant's, because an erasure outlives the user's key. */
export const detailsOfErasure = (cipher: Cipher, { id, parent, request }: Erasure): CaseDetails =>
  openDetails(cipher, parent ?? id, request);

export const receiptOf = (cipher: Cipher, { id, receipt }: Erasure): Receipt | null =>
  receipt && (cipher.open(`receipt:${id}`, receipt) as Receipt);

/** `counts` is null if the user had no space. Every store files its data by space, so no store was asked. */
export function receiptContents(stores: Stores, counts: Counts | null, users: number): ReceiptContents {
  return {
    users,
    keyDestroyed: counts !== null,
    keyCheck: counts ? stores.keys.howDestroyed : NOT_ASKED,
    stores: LOCATION_NAMES.map((store) => ({
      store,
      adapter: stores[LOCATIONS[store].store].adapter,
      ...(counts?.[store] ?? { deleted: 0, remaining: 0 }),
      check: counts ? LOCATIONS[store].check : NOT_ASKED,
    })),
  };
}

/** A tenant's receipt adds up the receipts of its spaces. */
export async function sumOfReceipts(
  stores: Stores,
  cipher: Cipher,
  { id }: Erasure,
): Promise<ReceiptContents> {
  const sums = Object.fromEntries(
    LOCATION_NAMES.map((name) => [name, { deleted: 0, remaining: 0 }]),
  ) as Counts;
  let [users, spaces] = [0, 0];
  for await (const page of pagesOf<Erasure>((last) =>
    stores.ledger.erasures.partsOf(id, last?.id ?? '', PAGE),
  )) {
    for (const { store, deleted, remaining } of page.flatMap(
      (part) => receiptOf(cipher, part)?.stores ?? [],
    )) {
      sums[store as DataLocation].deleted += deleted;
      sums[store as DataLocation].remaining += remaining;
    }
    users += page.filter(({ scope }) => scope === 'user').length;
    spaces += page.length;
  }
  return receiptContents(stores, spaces > 0 ? sums : null, users);
}

/** Signs what was checked. The receipt names no user. */
export async function issueReceipt(
  signer: Signer,
  cipher: Cipher,
  erasure: Erasure,
  contents: ReceiptContents,
  at: Instant,
): Promise<Sealed> {
  const { id, tenant, scope } = erasure;
  const times = { requestedAt: toIso(erasure.requestedAt), completedAt: toIso(at) };
  const { notice, reference } = detailsOfErasure(cipher, erasure);
  const signed: SignedReceipt = {
    notice,
    version: notice === undefined ? 1 : 2,
    id,
    tenant,
    scope,
    reference,
    ...times,
    ...contents,
  };
  const jws = await signer.sign(RECEIPT_TYPE, signed);
  return cipher.seal(`receipt:${id}`, { notice, ...contents, jws } satisfies Receipt);
}

/** Verifies the receipt of an erasure or of any other request. Needs nothing but public keys. */
export async function verifyReceipt(
  jws: string,
  keys: readonly object[],
): Promise<{ receipt: SignedReceipt | SignedCaseReceipt } | { fault: string }> {
  const outcome = await verifySigned(jws, [RECEIPT_TYPE, CASE_RECEIPT_TYPE], keys);
  if ('fault' in outcome) return outcome;
  const { data: receipt } = (outcome.type === RECEIPT_TYPE ? SignedReceipt : SignedCaseReceipt).safeParse(
    outcome.payload,
  );
  return receipt ? { receipt } : { fault: 'it is in a newer format. Upgrade memveil' };
}

export function presentErasure(cipher: Cipher, erasure: Erasure, isHeld: boolean): ErasureReply {
  const { notice, reference, receivedAt = erasure.requestedAt } = detailsOfErasure(cipher, erasure);
  return {
    notice,
    id: erasure.id,
    scope: erasure.scope,
    status: erasure.completedAt !== null ? 'completed' : isHeld ? 'held' : 'pending',
    reference,
    requestedAt: toIso(erasure.requestedAt),
    dueAt: toIso(dueAfter(receivedAt)),
    completedAt: toIso(erasure.completedAt),
    receipt: receiptOf(cipher, erasure),
  };
}
