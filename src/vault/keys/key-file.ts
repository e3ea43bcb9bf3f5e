import { randomUUID } from 'node:crypto';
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
import { codeOf, safeMessage, SetupError } from '../../platform/errors.js';
import { decodeText } from '../../platform/text-file.js';
import { syncFolder } from '../../platform/whole-file.js';
import { formatMasterKey, MASTER_KEY_FORMAT, parseMasterKey, type MasterKeyName } from './master-key.js';

/** Undefined when there is no such file. */
export function readKeyFile(path: string): MasterKeyName | undefined {
  let text: string;
  try {
    text = decodeText(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw unusable(path, error);
  }
  const name = parseMasterKey(text);
  if (!name) throw new SetupError(`The master key file ${path} must hold ${MASTER_KEY_FORMAT}.`);
  return name;
}

/** Never overwrites: of two writers, one key wins. The key is on the disk, whole, before anything is wrapped with it. */
export function createKeyFile(path: string, name: MasterKeyName): void {
  const partial = `${path}.${randomUUID()}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const file = openSync(partial, 'wx', 0o600);
    try {
      writeFileSync(file, `${formatMasterKey(name)}\n`);
      fsyncSync(file);
      linkSync(partial, path);
    } finally {
      closeSync(file);
      rmSync(partial);
    }
    syncFolder(dirname(path));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST' || !existsSync(path)) throw unusable(path, error);
  }
}

function unusable(path: string, error: unknown): SetupError {
  return new SetupError(
    `The master key file ${path} cannot be used (${safeMessage(error)}). Check it, and its folder's permissions.`,
  );
}
