import { createHmac } from 'node:crypto';
import type { WrappedKey } from '../../domain/brands.js';
import { decrypt, deriveKey, encrypt } from './envelope.js';
import type { MasterKey } from './master-key.js';

export function localMasterKey(secret: Buffer): MasterKey {
  const key = deriveKey(secret, 'wrap');
  return {
    id: `local:${createHmac('sha256', deriveKey(secret, 'id')).digest('hex').slice(0, 16)}`,
    wrap: async (plain, context) => encrypt(key, context, plain) as WrappedKey,
    unwrap: async (wrapped, context) => decrypt(key, context, wrapped),
  };
}
