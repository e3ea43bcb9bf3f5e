import type { Erasure as ErasureReply, Receipt, StoreCount } from '../contract/erasures.js';
import type { Sealed } from '../domain/brands.js';
import { toIso, type Instant } from '../domain/time.js';
import type { Erasure } from '../stores/ledger/port.js';
import type { Cipher } from '../vault/keys/cipher.js';
import type { Signer } from '../vault/keys/signer.js';

const RECEIPT_TYPE = 'memveil-receipt+jws';
const RECEIPT_VERSION = 1;

export interface Findings {
  keyDestroyed: boolean;
  stores: StoreCount[];
}

/** `cipher` is the tenant's, throughout this file: an erasure's record outlives the user's key. */
export function sealReference(cipher: Cipher, erasureId: string, reference: string | null): Sealed {
  return cipher.seal(`erasure:${erasureId}`, { reference });
}

function openReference(cipher: Cipher, erasure: Erasure): string | null {
  return (cipher.open(`erasure:${erasure.id}`, erasure.request) as { reference: string | null }).reference;
}

/** Signs what was checked. It names no user. */
export async function issueReceipt(
  signer: Signer,
  cipher: Cipher,
  erasure: Erasure,
  findings: Findings,
  at: Instant,
): Promise<Sealed> {
  const jws = await signer.sign(RECEIPT_TYPE, {
    version: RECEIPT_VERSION,
    id: erasure.id,
    tenant: erasure.tenant,
    reference: openReference(cipher, erasure),
    requestedAt: toIso(erasure.requestedAt),
    completedAt: toIso(at),
    ...findings,
  });
  return cipher.seal(`receipt:${erasure.id}`, { ...findings, jws } satisfies Receipt);
}

export function presentErasure(cipher: Cipher, erasure: Erasure): ErasureReply {
  return {
    id: erasure.id,
    status: erasure.completedAt === null ? 'pending' : 'completed',
    reference: openReference(cipher, erasure),
    requestedAt: toIso(erasure.requestedAt),
    completedAt: toIso(erasure.completedAt),
    receipt: erasure.receipt && (cipher.open(`receipt:${erasure.id}`, erasure.receipt) as Receipt),
  };
}
