import { readFileSync } from 'node:fs';
import { codeOf, safeMessage, SetupError } from './errors.js';

/** The encoding that a byte order mark names, if the bytes begin with one. */
export function markedEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'utf-8';
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  return undefined;
}

/** Reads a text file as editors and shells save it: UTF-8, or UTF-16 with a byte order mark. Throws on anything else. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(markedEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
}

/** A small text file, with any line ends made "\n". */
export function readText(file: string | number): string {
  return decodeText(readFileSync(file)).replace(/\r\n?/g, '\n');
}

/** Words for the failures of `readText` that people commonly meet. */
export function whyUnreadable(error: unknown): string | undefined {
  const code = codeOf(error);
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return 'it is not in UTF-8 or UTF-16. Save it as UTF-8';
  return code === 'ENOENT' ? 'there is no such file' : undefined;
}

/** The error for a file that the operator has named. */
export function unreadable(path: string, error: unknown): SetupError {
  return new SetupError(`${path} cannot be read: ${whyUnreadable(error) ?? safeMessage(error)}.`);
}
