import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { SetupError } from './errors.js';
import { markedEncoding, unreadable } from './text-file.js';
import { firstUndecodable, readsAsWindows1251 } from './encoding.js';

const CHUNK_BYTES = 64 * 1024;

/** The most characters of one line, row or JSON item that are held at once. */
export const LONGEST_ITEM = 16 * 1024 * 1024;

export interface Line {
  line: number;
  text: string;
}

/** A text file that can be read any number of times, and never has to be held whole. */
export interface Source {
  /** Each line with its "\n", whatever it ended in. A long line comes in several pieces. */
  pieces(): Iterable<Line>;
  /** The error for something that makes the whole file unusable. */
  refusal(line: number, reason: string): SetupError;
  /** Tells the operator of a choice that was made in reading. */
  note(text: string): void;
}

interface SourceOptions {
  encoding?: string | undefined;
  /** Ends each refusal, such as "Nothing was imported." */
  consequence: string;
  /** Holds the file in memory, which lets it be a pipe, or with "-" standard input. */
  isSmall?: boolean;
  note: (text: string) => void;
}

export function openSource(path: string, options: SourceOptions): Source {
  const { consequence, isSmall = false, note } = options;
  const refusal = (line: number, reason: string): SetupError =>
    new SetupError(`${path}, line ${line}: ${reason}. ${consequence}`);
  const bytes = bytesAt(path, isSmall);

  const [start = new Uint8Array()] = bytes();
  // A byte order mark is never wrong, so it outranks what the operator says.
  const stated = markedEncoding(start) ?? options.encoding;
  let encoding = stated ?? 'utf-8';
  const damaged = firstUndecodable(bytes, encoding);
  if (damaged !== undefined) {
    if (stated !== undefined) throw refusal(damaged, `it is not text in ${stated}`);
    if (!readsAsWindows1251(bytes))
      throw refusal(
        damaged,
        'it is not text in UTF-8. Save it as UTF-8, or name its encoding, as in --encoding windows-1251',
      );
    encoding = 'windows-1251';
    note('The file is read as Windows-1251. --encoding names another.');
  }
  return { refusal, note, pieces: () => piecesOf(bytes(), encoding) };
}

function bytesAt(path: string, isSmall: boolean): () => Iterable<Uint8Array> {
  try {
    if (isSmall) {
      const whole = readFileSync(path === '-' ? 0 : path);
      return () => [whole];
    }
    // A pipe could be read twice only by leaving its unmasked text on the disk.
    if (path === '-' || !statSync(path).isFile())
      throw new SetupError('it must be a file, since all of it is checked before any is used');
    closeSync(openSync(path, 'r'));
    return () => chunksOf(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

function* chunksOf(path: string): Iterable<Uint8Array> {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.alloc(CHUNK_BYTES);
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer))
      yield buffer.subarray(0, size);
  } finally {
    closeSync(file);
  }
}

function* piecesOf(chunks: Iterable<Uint8Array>, encoding: string): Iterable<Line> {
  const decoder = new TextDecoder(encoding);
  let line = 1;
  let rest = '';
  for (const chunk of chunks) {
    const text = rest + decoder.decode(chunk, { stream: true });
    // A last "\r" waits, since the next chunk may begin with its "\n".
    const lines = text.split(/\r*\n|\r(?!$)/);
    rest = lines.pop() ?? '';
    for (const whole of lines) yield { line: line++, text: `${whole}\n` };
    if (rest.length > CHUNK_BYTES && !rest.endsWith('\r')) {
      yield { line, text: rest };
      rest = '';
    }
  }
  yield { line, text: `${rest.replace(/\r$/, '')}\n` };
}

/** Whole lines, without their ends. */
export function* linesOf(source: Source): Generator<Line, undefined> {
  let start = '';
  for (const { line, text } of source.pieces()) {
    start += text;
    if (start.length > LONGEST_ITEM) throw source.refusal(line, `it is over ${LONGEST_ITEM} characters long`);
    if (!text.endsWith('\n')) continue;
    yield { line, text: start.slice(0, -1) };
    start = '';
  }
}

/** The first lines, each cut short, for telling what kind of file it is. */
export function headOf(source: Source, count: number): Line[] {
  const head: Line[] = [];
  for (const { line, text } of source.pieces()) {
    if (line > count) break;
    if (line > head.length) head.push({ line, text: text.trimEnd() });
  }
  return head;
}

/** An empty line, or the Markdown fence that comes along when text is copied out of a chat. */
export function isFiller(text: string): boolean {
  return /^\s*(?:```\w*\s*)?$/.test(text);
}
