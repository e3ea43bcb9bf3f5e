import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { CompactSign, compactVerify, createLocalJWKSet, type JWK } from 'jose';
import { codeOf } from '../../platform/errors.js';
import { itemAt } from '../../platform/lists.js';
import type { KeyStore } from '../../stores/keys/port.js';
import type { Keyring } from './keyring.js';

export interface PublicJwk {
  kty: 'OKP';
  crv: 'Ed25519';
  x: string;
  kid: string;
  alg: 'EdDSA';
  use: 'sig';
}

/** Signs receipts and audit checkpoints with the installation's key. */
export interface Signer {
  /** A compact EdDSA JWS, by the newest key. */
  sign(type: string, payload: object): Promise<string>;
  /** The public halves of all keys, retired ones too. */
  readonly publicKeys: PublicJwk[];
}

/** What precedes an Ed25519 seed in PKCS #8 (RFC 8410, section 7). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** Loads the signing keys, making the first if there is none. */
export async function openSigner(store: KeyStore, keyring: Keyring, installation: string): Promise<Signer> {
  // The first key's name is fixed, so that two first starts agree on one key.
  if ((await store.list('signing')).length === 0)
    await keyring.create({ kind: 'signing', id: `${installation}.1` });

  const keys: { kid: string; key: KeyObject }[] = [];
  for (const stored of await store.list('signing')) {
    const der = Buffer.concat([PKCS8_PREFIX, await keyring.unwrap(stored)]);
    keys.push({ kid: stored.id, key: createPrivateKey({ key: der, format: 'der', type: 'pkcs8' }) });
  }
  const newest = itemAt(keys, keys.length - 1);

  return {
    sign: (type, payload) =>
      new CompactSign(Buffer.from(JSON.stringify(payload)))
        .setProtectedHeader({ alg: 'EdDSA', kid: newest.kid, typ: type })
        .sign(newest.key),

    publicKeys: keys.map(({ kid, key }) => {
      const { x = '' } = createPublicKey(key).export({ format: 'jwk' });
      return { kty: 'OKP', crv: 'Ed25519', x, kid, alg: 'EdDSA', use: 'sig' };
    }),
  };
}

/** Verifies a JWS of one of the given types against these public keys. Returns its payload, or the reason for refusing it. */
export async function verifySigned(
  jws: string,
  types: readonly string[],
  keys: readonly object[],
): Promise<{ type: string; payload: unknown } | { fault: string }> {
  try {
    const { payload, protectedHeader } = await compactVerify(
      jws,
      createLocalJWKSet({ keys: keys as JWK[] }),
      { algorithms: ['EdDSA'] },
    );
    const { typ: type = '' } = protectedHeader;
    if (!types.includes(type)) return { fault: 'it is signed, but as something else' };
    return { type, payload: JSON.parse(Buffer.from(payload).toString()) };
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ERR_JWKS_NO_MATCHING_KEY') return { fault: 'none of these keys signed it' };
    return {
      fault:
        code === 'ERR_JWS_SIGNATURE_VERIFICATION_FAILED'
          ? 'its signature does not match its content'
          : 'it is not a whole JWS',
    };
  }
}
