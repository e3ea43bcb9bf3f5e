/**
 * Whether a store's files are in the operating system's cache decides how long a first read takes. Another process does
 * the work, because closing a file here would release SQLite's locks on it. This needs GNU's `dd`.
 */
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

export function cacheFilesIn(folder: string): void {
  onEachFile(folder, ['of=/dev/null', 'bs=1M']);
}

export function evictFilesIn(folder: string): void {
  onEachFile(folder, ['iflag=nocache', 'count=0']);
}

function onEachFile(folder: string, operands: readonly string[]): void {
  for (const { name } of readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile()))
    execFileSync('dd', [`if=${join(folder, name)}`, 'status=none', ...operands]);
}
