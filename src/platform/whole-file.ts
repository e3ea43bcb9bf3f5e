import { randomUUID } from 'node:crypto';
import { closeSync, createWriteStream, fsyncSync, openSync } from 'node:fs';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { codeOf, MemveilError, safeMessage, SetupError } from './errors.js';

/** Makes a file that only its owner can read. It appears under its name whole and on the disk, or not at all. */
export async function writeWhole(path: string, fill: (partial: string) => Promise<unknown>): Promise<void> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(partial, '', { mode: 0o600, flag: 'wx' });
    await fill(partial);
    await putInPlace(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    if (['ENOSPC', 'storage_full'].includes(codeOf(error) ?? ''))
      throw new SetupError(`${path} cannot be written: its disk is full.`);
    if (error instanceof MemveilError || error instanceof SetupError) throw error;
    throw new SetupError(`${path} cannot be written (${safeMessage(error)}).`);
  }
}

export function writeTextWhole(path: string, text: AsyncIterable<string> | Iterable<string>): Promise<void> {
  return writeWhole(path, (partial) => pipeline(text, createWriteStream(partial)));
}

export async function putInPlace(from: string, to: string): Promise<void> {
  const file = await open(from, 'r+');
  await file.sync().finally(() => file.close());
  await rename(from, to);
  syncFolder(dirname(to));
}

/** Puts the names in a folder on the disk. Until then a file that was renamed or linked may be lost to a power cut. */
export function syncFolder(path: string): void {
  // Windows cannot open a folder, and does not need to.
  if (process.platform === 'win32') return;
  const folder = openSync(path, 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
