import { compactVerify, createLocalJWKSet, decodeJwt, type JSONWebKeySet } from 'jose';
import { SECOND } from '../../../src/platform/time.js';
import { readOpen } from '../../session.js';

/** Only `invalid` says anything against the receipt. The last two say that it could not be checked. */
export type Verdict = 'valid' | 'invalid' | 'no keys' | 'no cryptography';

const RECEIPT_TYPES = ['memveil-receipt+jws', 'memveil-request-receipt+jws'];

export async function checkSignature(jws: string, id: string): Promise<Verdict> {
  // A page that is served without TLS has no cryptography, and an older browser lacks this algorithm.
  try {
    await crypto.subtle.generateKey('Ed25519', false, ['sign']);
  } catch {
    return 'no cryptography';
  }
  const keys = await readOpen<JSONWebKeySet>('.well-known/jwks.json', 10 * SECOND)
    .then(createLocalJWKSet)
    .catch(() => null);
  if (!keys) return 'no keys';
  try {
    const { protectedHeader } = await compactVerify(jws, keys, { algorithms: ['EdDSA'] });
    return RECEIPT_TYPES.includes(protectedHeader.typ ?? '') && decodeJwt(jws)['id'] === id
      ? 'valid'
      : 'invalid';
  } catch {
    return 'invalid';
  }
}
