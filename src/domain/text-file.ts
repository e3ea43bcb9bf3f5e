import { readFileSync } from 'node:fs';
import { codeOf } from './errors.js';

/** Reads a text file as editors and shells save it: UTF-8, or UTF-16 with a byte order mark. Throws on anything else. */
export function decodeText(bytes: Uint8Array): string {
  const mark = (bytes[0] ?? 0) * 256 + (bytes[1] ?? 0);
  const encoding = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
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
