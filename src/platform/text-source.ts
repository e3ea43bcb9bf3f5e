/** Streams a text file line by line. Imports, evaluation sets, user lists and the journal file are all read here. */
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { TextDecoder } from 'node:util';
import { bomEncoding, firstUndecodable, guessEncoding, type Bytes } from './encoding.js';
import { SetupError } from './errors.js';
import { jsonIn } from './json.js';
import { unreadable } from './text-file.js';

const CHUNK_BYTES = 64 * 1024;

/** The most characters of one line, row or JSON item that are kept in memory. */
export const LONGEST_ITEM = 16 * 1024 * 1024;

export interface Line {
  line: number;
  text: string;
}

/** A text file that can be read any number of times, and never has to fit in memory. */
export interface Source {
  /** Each line, ending in "\n" whichever line end the file uses. A long line comes in several pieces. */
  pieces(): Iterable<Line>;
  /** Makes the error that refuses the whole file. */
  refusal(line: number, reason: string): SetupError;
  /** Tells the operator about a choice that the reader made. */
  note(text: string): void;
}

interface SourceOptions {
  encoding?: string | undefined;
  /** Ends each refusal, such as "Nothing was imported." */
  consequence: string;
  /** Reads the file into memory. It can then be a pipe, or "-" for standard input. */
  isSmall?: boolean;
  note?: (text: string) => void;
}

export function openSource(path: string, options: SourceOptions): Source {
  const { consequence, isSmall = false, note = () => {} } = options;
  const refusal = (line: number, reason: string): SetupError =>
    new SetupError(`${path}, line ${line}: ${reason}. ${consequence}`);
  const bytes = bytesAt(path, isSmall);

  const [start = new Uint8Array()] = bytes();
  // A byte order mark is never wrong, so it overrides the operator's --encoding.
  const stated = bomEncoding(start) ?? options.encoding;
  let encoding = stated ?? 'utf-8';
  const damaged = firstUndecodable(bytes, encoding);
  if (damaged !== undefined) {
    if (stated !== undefined) throw refusal(damaged, `it is not text in ${stated}`);
    // The Latin code pages are too alike for a guess among them to be trusted.
    if (guessEncoding(bytes) !== 'windows-1251')
      throw refusal(
        damaged,
        'it is not text in UTF-8. Save it as UTF-8, or name its encoding, as in --encoding windows-1251',
      );
    encoding = 'windows-1251';
    note('The file is read as Windows-1251. --encoding names another.');
  }
  return { refusal, note, pieces: () => piecesOf(bytes(), encoding) };
}

/** The first bytes of a file, which tell a binary format. */
export function startOf(path: string): Uint8Array {
  const [start = new Uint8Array()] = bytesAt(path, false)();
  return start;
}

function bytesAt(path: string, isSmall: boolean): Bytes {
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
  const cutter = new LineCutter(encoding);
  for (const chunk of chunks) yield* cutter.write(chunk);
  yield cutter.end();
}

/**
 * Cuts bytes into the pieces of a `Source`. node:readline does not fit here. It keeps a whole line in memory however long
 * it is, so it can neither enforce a limit nor stream JSON that stands on one line. It also reads "\r\r\n" as two line ends.
 */
export class LineCutter {
  readonly #decoder: TextDecoder;
  #line = 1;
  #rest = '';

  constructor(encoding: string) {
    this.#decoder = new TextDecoder(encoding);
  }

  *write(chunk: Uint8Array): Iterable<Line> {
    const text = this.#rest + this.#decoder.decode(chunk, { stream: true });
    // A last "\r" waits, since the next chunk may begin with its "\n".
    const lines = text.split(/(?<!\r)\r*\n|\r(?!$)/);
    this.#rest = lines.pop() ?? '';
    for (const whole of lines) yield { line: this.#line++, text: `${whole}\n` };
    if (this.#rest.length > CHUNK_BYTES && !this.#rest.endsWith('\r')) {
      yield { line: this.#line, text: this.#rest };
      this.#rest = '';
    }
  }

  end(): Line {
    return { line: this.#line, text: `${this.#rest.replace(/\r$/, '')}\n` };
  }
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

/** The first lines, each cut short, to find the file's format and header. */
export function headOf(source: Source, count: number): Line[] {
  const head: Line[] = [];
  for (const { line, text } of source.pieces()) {
    if (line > count) break;
    if (line > head.length) head.push({ line, text: text.trimEnd() });
  }
  return head;
}

/** An empty line, or a Markdown code fence, as in text that was copied from a chat. */
export function isFiller(text: string): boolean {
  return /^\s*(?:```\w*\s*)?$/.test(text);
}

export function isJsonFiller(text: string): boolean {
  return isFiller(text) || /^\s*\/\//.test(text);
}

/** `value` is undefined where a line is not JSON. */
export interface JsonItem {
  line: number;
  value: unknown;
}

export function* jsonLinesOf(source: Source): Iterable<JsonItem> {
  for (const { line, text } of linesOf(source)) {
    // `trim` also removes the byte order marks inside a file that was joined from several.
    if (!isJsonFiller(text)) yield { line, value: jsonIn(text.trim().replace(/,$/, '')) };
  }
}
