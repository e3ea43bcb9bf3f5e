import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

/** The licence of every package that has code in a bundle. */
export function licencesIn({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  return [...new Set(folders)].toSorted().map(licenceOf).join('\n\n');
}

/** A package with no licence file has its licence in its README. */
export function licenceOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8');
  const named = (pattern: RegExp): string[] => readdirSync(folder).filter((file) => pattern.test(file));
  const { name, version } = JSON.parse(read('package.json')) as Record<string, string>;
  const files = named(/^(?:licen[cs]e|notice)/i);
  return [`${name} ${version}`, ...(files.length > 0 ? files : named(/^readme/i)).map(read)].join('\n\n');
}
