/** Which encoding a file's bytes are in. */
import { createRequire } from 'node:module';
import type * as Jschardet from 'jschardet';

/** Reads a file's bytes from its start, as often as it is called. */
export type Bytes = () => Iterable<Uint8Array>;

/** A guess needs `fewest` bytes outside ASCII, and gains nothing from a sample longer than `most`. */
const SAMPLE = { fewest: 8, most: 16 * 1024 };
/** These rare encodings share most letters with Windows-1251, and would often be guessed for a short file. */
const LOOKALIKES = ['MacCyrillic', 'KZ1048', 'ptcp154'];

export function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** The encoding that a byte order mark names, if the bytes begin with one. */
export function bomEncoding(bytes: Uint8Array): string | undefined {
  return ['utf-8', 'utf-16le', 'utf-16be'].find((encoding) =>
    new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes.subarray(0, 3)).startsWith('\ufeff'),
  );
}

/** The number of the first line that is not valid in this encoding, if there is one. */
export function firstUndecodable(bytes: Bytes, encoding: string): number | undefined {
  const [strict, lenient] = [new TextDecoder(encoding, { fatal: true }), new TextDecoder(encoding)];
  let line = 1;
  for (const chunk of bytes()) {
    const text = lenient.decode(chunk, { stream: true });
    // A NUL in the first line means a binary file such as a workbook, or UTF-16 with no byte order mark.
    if (line === 1 && /^[^\n]*\0/.test(text)) return 1;
    try {
      strict.decode(chunk, { stream: true });
    } catch {
      return line + breaksIn(text.slice(0, Math.max(0, text.indexOf('\ufffd'))));
    }
    line += breaksIn(text);
  }
  return lenient.decode() === '' ? undefined : line;
}

const breaksIn = (text: string): number => text.split('\n').length - 1;

/**
 * jschardet's guess, in lower case. Its sample is the runs of bytes outside ASCII, with a little context. Given a whole
 * file, it takes mostly English text for Windows-1252, and French with many accents for Windows-1251.
 */
export function guessEncoding(bytes: Bytes): string | undefined {
  let sample = '';
  for (const chunk of bytes()) {
    const runs = Buffer.from(chunk)
      .toString('latin1')
      .match(/[^]{0,4}[\x80-\xff]{2,}/g);
    sample += runs?.join('') ?? '';
    if (sample.length > SAMPLE.most) break;
  }
  if (sample.replace(/[^\x80-\xff]/g, '').length < SAMPLE.fewest) return undefined;
  // Few files need a guess, and loading jschardet would slow the start of every command.
  const { detect } = createRequire(import.meta.url)('jschardet') as typeof Jschardet;
  return detect(sample, { excludeEncodings: LOOKALIKES }).encoding?.toLowerCase();
}
