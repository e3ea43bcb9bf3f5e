import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The path of one of the package's compiled programs, also when the caller itself runs from source. */
export function builtProgram(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('memveil/package.json')), 'dist', path);
}
