import type { WrappedKey } from '../../domain/brands.js';

/** Wraps every other key. `context` is an opaque name that the wrapping is bound to. */
export interface MasterKey {
  /** Identifies the master key without revealing anything about it. */
  readonly id: string;
  wrap(key: Buffer, context: string): Promise<WrappedKey>;
  unwrap(wrapped: WrappedKey, context: string): Promise<Buffer>;
}

/** A master key as the operator writes it, in a variable or in a file: the secret itself, or the name of a key in KMS. */
export type MasterKeyName = { secret: Buffer } | { kmsKeyId: string };

export const MASTER_KEY_FORMAT =
  '32 random bytes in base64 or hex ("openssl rand -base64 32"), or "kms:" and a KMS key\'s id, ARN or alias';

export function parseMasterKey(text: string): MasterKeyName | undefined {
  const trimmed = text.trim();
  const kmsKeyId = /^(?:kms:|(?=arn:aws[\w-]*:kms:))([\w:/-]+)$/.exec(trimmed)?.[1];
  if (kmsKeyId) return { kmsKeyId };
  if (/^[0-9a-f]{64}$/i.test(trimmed)) return { secret: Buffer.from(trimmed, 'hex') };
  return /^[\w+/-]{43}=?$/.test(trimmed) ? { secret: Buffer.from(trimmed, 'base64') } : undefined;
}

export function formatMasterKey(name: MasterKeyName): string {
  return 'secret' in name ? name.secret.toString('base64') : `kms:${name.kmsKeyId}`;
}
