import { writeFile } from 'node:fs/promises';
import { codeOf, safeMessage, SetupError } from '../../platform/errors.js';
import { readText } from '../../platform/text-file.js';
import { writeWhole } from '../../platform/whole-file.js';
import { formatMasterKey, MASTER_KEY_FORMAT, parseMasterKey, type MasterKeyName } from './master-key.js';

/** Undefined when there is no such file. */
export function readKeyFile(path: string): MasterKeyName | undefined {
  let text: string;
  try {
    text = readText(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new SetupError(
      `The master key file ${path} cannot be used (${safeMessage(error)}). Check it, and its folder's permissions.`,
    );
  }
  const name = parseMasterKey(text);
  if (!name) throw new SetupError(`The master key file ${path} must hold ${MASTER_KEY_FORMAT}.`);
  return name;
}

/** Never overwrites a key: when two processes write at once, the first key stays. So read the file afterwards. */
export function createKeyFile(path: string, name: MasterKeyName): Promise<void> {
  return writeWhole(path, (partial) => writeFile(partial, `${formatMasterKey(name)}\n`), {
    keepExisting: true,
  });
}
