/** The journal as a file of its own: a header, a JSON line for each entry, and a hash of them all. */
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { pagesOf } from '../../domain/paging.js';
import { SetupError } from '../../platform/errors.js';
import { jsonLines } from '../../platform/json.js';
import { jsonLinesOf, openSource } from '../../platform/text-source.js';
import type { Journal, JournalRow } from './port.js';

const FORMAT = 'memveil-journal';
/** Version 2 adds kinds of entry, such as corrections and restrictions, which an older reader would skip. */
const VERSION = 2;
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

/**
 * Reads a journal file, and throws unless it is complete and unchanged. `onPage` gets entries before the hash is checked,
 * so read the file once without `onPage` first.
 */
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

  const source = openSource(path, { encoding: 'utf-8', consequence: 'The journal cannot be used.' });
  for (const { line, value } of jsonLinesOf(source)) {
    if (value === undefined) throw refusal(`line ${line} is not valid JSON`);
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
    } else throw refusal(`line ${line} is not a journal entry`);
  }
  if (!file || !isWhole) throw refusal('it is cut short');
  await onPage(rows);
  return file;
}
