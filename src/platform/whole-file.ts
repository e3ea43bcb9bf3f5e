/**
 * Atomic file writes. write-file-atomic and atomically do not fit: both always replace the target, neither syncs the
 * folder, and neither lets SQLite fill the temporary file.
 */
import { randomUUID } from 'node:crypto';
import { link, mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { codeOf, MemveilError, safeMessage, SetupError } from './errors.js';

/**
 * Writes a file that only its owner can read. `fill` writes a temporary file, which gets its name once it is on the disk.
 * With `keepExisting`, a file that already has the name stays as it is, also when two processes write at once.
 */
export async function writeWhole(
  path: string,
  fill: (partial: string) => Promise<unknown>,
  { keepExisting = false } = {},
): Promise<void> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(partial, '', { mode: 0o600, flag: 'wx' });
    await fill(partial);
    await putInPlace(partial, path, keepExisting ? moveUnlessTaken : rename);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    if (['ENOSPC', 'storage_full'].includes(codeOf(error) ?? ''))
      throw new SetupError(`${path} cannot be written: its disk is full.`);
    if (error instanceof MemveilError || error instanceof SetupError) throw error;
    throw new SetupError(
      `${path} cannot be written (${safeMessage(error)}). Check the path, and its folder's permissions.`,
    );
  }
}

export function writeTextWhole(path: string, text: AsyncIterable<string> | Iterable<string>): Promise<void> {
  return writeWhole(path, (partial) => writeFile(partial, text));
}

/** Moves a file so that a power cut can lose neither its content nor its new name. */
export async function putInPlace(from: string, to: string, move = rename): Promise<void> {
  await sync(from, 'r+');
  await move(from, to);
  // Windows cannot open a folder, and does not need to.
  if (process.platform !== 'win32') await sync(dirname(to), 'r');
}

/** Unlike `rename`, `link` fails if the name is taken. */
const moveUnlessTaken: typeof rename = async (from, to) => {
  await link(from, to).catch((error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
  });
  await rm(from);
};

async function sync(path: string, flags: string): Promise<void> {
  const file = await open(path, flags);
  await file.sync().finally(() => file.close());
}
