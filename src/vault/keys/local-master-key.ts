import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type { WrappedKey } from '../../domain/brands.js';
import { codeOf, safeMessage, SetupError } from '../../domain/errors.js';
import { decodeText } from '../../domain/text-file.js';
import { decrypt, deriveKey, encrypt, KEY_BYTES } from './envelope.js';
import type { MasterKey } from './master-key.js';

export const MASTER_KEY_FORMAT = '32 random bytes in base64 or hex, as "openssl rand -base64 32" prints them';

export function localMasterKey(secret: Buffer): MasterKey {
  const key = deriveKey(secret, 'wrap');
  return {
    id: `local:${createHmac('sha256', deriveKey(secret, 'id')).digest('hex').slice(0, 16)}`,
    wrap: async (plain, context) => encrypt(key, context, plain) as WrappedKey,
    unwrap: async (wrapped, context) => decrypt(key, context, wrapped),
  };
}

export function parseMasterKey(text: string): Buffer | undefined {
  const trimmed = text.trim();
  if (/^[0-9a-f]{64}$/i.test(trimmed)) return Buffer.from(trimmed, 'hex');
  return /^[\w+/-]{43}=?$/.test(trimmed) ? Buffer.from(trimmed, 'base64') : undefined;
}

/** Reads the key from a file. Only a new installation may `create` one. */
export function readMasterKeyFile(path: string, { create }: { create: boolean }): Buffer {
  let text: string;
  try {
    if (create && !existsSync(path)) createKeyFile(path);
    text = decodeText(readFileSync(path));
  } catch (error) {
    throw new SetupError(
      codeOf(error) === 'ENOENT'
        ? `The master key file ${path} is missing. Restore it, or set MEMVEIL_MASTER_KEY to this installation's key.`
        : `The master key file ${path} cannot be used (${safeMessage(error)}). Check its folder's permissions.`,
    );
  }
  const secret = parseMasterKey(text);
  if (!secret) throw new SetupError(`The master key file ${path} must hold ${MASTER_KEY_FORMAT}.`);
  return secret;
}

/** The key is on the disk, whole, before anything is wrapped with it; of two first starts, one key wins. */
function createKeyFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const partial = `${path}.${randomUUID()}`;
  try {
    const file = openSync(partial, 'wx', 0o600);
    writeFileSync(file, `${randomBytes(KEY_BYTES).toString('base64')}\n`);
    fsyncSync(file);
    closeSync(file);
    linkSync(partial, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(partial, { force: true });
  }
}
