import {
  createCipheriv,
  createDecipheriv,
  createSecretKey,
  hkdfSync,
  randomBytes,
  type KeyObject,
} from 'node:crypto';
import { MemveilError } from '../../platform/errors.js';

/** The envelope is a stored format: version (1 byte), nonce (12), ciphertext, tag (16). */
const VERSION = 1;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export const KEY_BYTES = 32;

/** One key for each purpose, from one secret (RFC 5869). */
export function deriveKey(secret: Buffer, purpose: string): KeyObject {
  return createSecretKey(Buffer.from(hkdfSync('sha256', secret, '', `memveil/${purpose}`, KEY_BYTES)));
}

/** AES-256-GCM. `binding` is authenticated, so an envelope copied to another place does not open there. */
export function encrypt(key: KeyObject, binding: string, plain: Uint8Array): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(`${VERSION}:${binding}`));
  return Buffer.concat([
    Buffer.of(VERSION),
    nonce,
    cipher.update(plain),
    cipher.final(),
    cipher.getAuthTag(),
  ]);
}

/** Every failure looks the same, whatever its cause. */
export function decrypt(key: KeyObject, binding: string, envelope: Buffer): Buffer {
  try {
    if (envelope[0] !== VERSION || envelope.length < 1 + NONCE_BYTES + TAG_BYTES) throw new RangeError();
    const nonce = envelope.subarray(1, 1 + NONCE_BYTES);
    const decipher = createDecipheriv('aes-256-gcm', key, nonce, { authTagLength: TAG_BYTES })
      .setAAD(Buffer.from(`${VERSION}:${binding}`))
      .setAuthTag(envelope.subarray(-TAG_BYTES));
    const plain = decipher.update(envelope.subarray(1 + NONCE_BYTES, -TAG_BYTES));
    decipher.final();
    return plain;
  } catch {
    throw new MemveilError(
      'unreadable',
      'A sealed value cannot be decrypted: it was changed, moved, or sealed by another key.',
    );
  }
}
