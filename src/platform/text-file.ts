import { readFileSync } from 'node:fs';
import { bomEncoding } from './encoding.js';
import { codeOf, safeMessage, SetupError } from './errors.js';

/** Reads a small file in UTF-8, or in UTF-16 with a byte order mark. Every line ends in "\n". Other bytes throw. */
export function readText(file: string | number): string {
  const bytes = readFileSync(file);
  return new TextDecoder(bomEncoding(bytes), { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
}

/** Explains the common failures of `readText`. */
export function whyUnreadable(error: unknown): string | undefined {
  const code = codeOf(error);
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return 'it is not in UTF-8 or UTF-16. Save it as UTF-8';
  return code === 'ENOENT' ? 'there is no such file' : undefined;
}

/** The error for a file that the operator has named. */
export function unreadable(path: string, error: unknown): SetupError {
  return new SetupError(`${path} cannot be read: ${whyUnreadable(error) ?? safeMessage(error)}.`);
}
