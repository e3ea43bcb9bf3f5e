import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The path of a file that the build makes, also when the caller itself runs from source. */
export function builtFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('memveil/package.json')), 'dist', path);
}
