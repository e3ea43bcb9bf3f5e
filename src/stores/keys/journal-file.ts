/** The journal as a file of its own: JSON lines, between a header and a line that shows that none is missing or changed. */
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { pagesOf } from '../../domain/paging.js';
import { safeMessage, SetupError } from '../../platform/errors.js';
import { jsonLines } from '../../platform/json.js';
import type { Journal, JournalRow } from './port.js';

const FORMAT = 'memveil-journal';
const VERSION = 1;
const PAGE = 500;

const Header = z.object({ format: z.literal(FORMAT), version: z.int(), installation: z.string() });
const Entry = z.looseObject({ seq: z.int(), kind: z.string() });
const End = z.object({ sha256: z.string() });

export interface JournalFile {
  installation: string;
  /** The `seq` of its last entry. */
  last: number;
}

export async function* journalText(journal: Journal, installation: string): AsyncIterable<string> {
  const hash = createHash('sha256').update(installation);
  yield jsonLines([{ format: FORMAT, version: VERSION, installation }]);
  for await (const rows of journalPages(journal)) {
    for (const { seq, event } of rows) hash.update(`${seq} ${event}`);
    yield jsonLines(rows.map(({ seq, event }) => ({ seq, ...(JSON.parse(event) as object) })));
  }
  yield jsonLines([{ sha256: hash.digest('hex') }]);
}

export function journalPages(journal: Journal): AsyncIterable<JournalRow[]> {
  return pagesOf<JournalRow>((last) => journal.rowsAfter(last?.seq ?? 0, PAGE));
}

/** Reads a journal file to its end, and throws unless it is whole. `onPage` is called on the way, so check first with none. */
export async function readJournalFile(
  path: string,
  onPage: (rows: JournalRow[]) => Promise<void> = async () => {},
): Promise<JournalFile> {
  const refusal = (reason: string): SetupError =>
    new SetupError(`The journal ${path} cannot be used: ${reason}.`);
  const hash = createHash('sha256');
  const rows: JournalRow[] = [];
  let file: JournalFile | undefined;
  let isWhole = false;

  for await (const { number, value } of linesOf(path, refusal)) {
    const [header, entry, end] = [
      Header.safeParse(value).data,
      Entry.safeParse(value).data,
      End.safeParse(value).data,
    ];
    if (!file) {
      if (!header) throw refusal('it was not written by "memveil backup --journal"');
      if (header.version > VERSION) throw refusal('a newer memveil wrote it');
      file = { installation: header.installation, last: 0 };
      hash.update(header.installation);
    } else if (entry && !isWhole) {
      const { seq: _seq, ...event } = value as object & { seq: number };
      const row = { seq: entry.seq, event: JSON.stringify(event) };
      hash.update(`${row.seq} ${row.event}`);
      file.last = row.seq;
      if (rows.push(row) === PAGE) await onPage(rows.splice(0));
    } else if (end && !isWhole) {
      if (end.sha256 !== hash.digest('hex')) throw refusal('an entry was changed or removed');
      isWhole = true;
    } else throw refusal(`line ${number} is no entry of it`);
  }
  if (!file || !isWhole) throw refusal('it is cut short');
  await onPage(rows);
  return file;
}

async function* linesOf(
  path: string,
  refusal: (reason: string) => SetupError,
): AsyncIterable<{ number: number; value: unknown }> {
  let number = 0;
  const input = createReadStream(path);
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      number++;
      if (line.trim() !== '') yield { number, value: JSON.parse(line.trim()) };
    }
  } catch (error) {
    throw refusal(
      error instanceof SyntaxError
        ? `line ${number} is not JSON in UTF-8`
        : `it cannot be read (${safeMessage(error)})`,
    );
  } finally {
    input.destroy();
  }
}
