import { CsvError, parse as parseCsv } from 'csv-parse/sync';
import { LIMITS } from '../../domain/limits.js';
import { headOf, isFiller, linesOf, type Line, type Source } from '../../platform/text-source.js';

const DELIMITERS = [',', ';', '\t', '|'];
const TITLE_LINES = 30;
/** A quote that is still open after this many characters is taken for a stray one. */
const LONGEST_ROW = 4 * LIMITS.textLength;

export interface Header {
  line: number;
  delimiter: string;
  /** As they are written. */
  columns: string[];
  hasTitle: boolean;
}

export type Row = { line: number } & ({ cells: string[] } | { fault: string });

/** A name without its letter case and punctuation: "User ID", "user_id" and "userId" are one. */
export function plainName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** The first of the opening lines that fits best, by whichever delimiter. A fit of 0 is no header. */
export function findHeader(source: Source, fitOf: (plainNames: string[]) => number): Header | undefined {
  const head = headOf(source, TITLE_LINES);
  let best: { fit: number; header?: Header } = { fit: 0 };
  for (const { line, text } of head) {
    for (const delimiter of DELIMITERS) {
      const cells = cellsOf(text, delimiter);
      if (typeof cells === 'string') continue;
      const fit = fitOf(cells.map(plainName));
      if (fit <= best.fit) continue;
      const hasTitle = head.slice(0, line - 1).some((above) => !isFiller(above.text));
      best = { fit, header: { line, delimiter, hasTitle, columns: withoutEmptyEnd(cells) } };
    }
  }
  if (best.header?.hasTitle)
    source.note(`Line ${best.header.line} is the header. What stands above it is taken for a title.`);
  return best.header;
}

/** The rows below a header, but for empty ones and the header over again. A row's line is its first. */
export function* rowsOf(source: Source, { line: headerLine, delimiter, columns }: Header): Iterable<Row> {
  const names = columns.map(plainName);
  let hasWarned = false;
  for (const row of recordsOf(source, headerLine, delimiter)) {
    if ('fault' in row) {
      yield row;
      continue;
    }
    if (!hasWarned && seemsSeveral(row.cells, delimiter, columns.length)) {
      hasWarned = true;
      source.note(
        `Line ${row.line} has a quoted cell whose lines each look like a row. It is read as one row: if its quotes are stray, mend them first. Later ones are not named.`,
      );
    }
    const filled = withoutEmptyEnd(row.cells);
    if (filled.length > columns.length)
      yield {
        line: row.line,
        fault: 'it has more cells than the header. Quote a cell that holds the separator',
      };
    else if (filled.some((cell, i) => cell !== '' && plainName(cell) !== names[i])) yield row;
  }
}

/** Two stray quotes pair up, and make one valid row of all those between them, whoever's they are. */
function seemsSeveral(cells: readonly string[], delimiter: string, columns: number): boolean {
  if (columns < 2 || !cells.some((cell) => cell.includes('\n'))) return false;
  const lines = cells.join(delimiter).split('\n');
  return lines.every((line) => line.split(delimiter).length === columns);
}

/** A row with a stray quote costs only its own line: the lines that it seemed to span are read again. */
function* recordsOf(source: Source, after: number, delimiter: string): Iterable<Row> {
  const lines = linesOf(source);
  let again: Line[] = [];
  const next = (): Line | undefined => again.pop() ?? lines.next().value;
  try {
    for (let first = next(); first; first = next()) {
      if (first.line <= after || isFiller(first.text)) continue;
      const spanned: Line[] = [];
      let { text } = first;
      let cells = cellsOf(text, delimiter);
      while (cells === 'open' && text.length < LONGEST_ROW) {
        const more = next();
        if (!more) break;
        spanned.push(more);
        text += `\n${more.text}`;
        // A doubled quote cannot close a cell.
        if (more.text.replaceAll('""', '').includes('"')) cells = cellsOf(text, delimiter);
      }
      if (typeof cells === 'string') again = again.concat(spanned.toReversed());
      yield {
        line: first.line,
        ...(typeof cells === 'string' ? { fault: 'its quotes do not pair up' } : { cells }),
      };
    }
  } finally {
    lines.return(undefined);
  }
}

function cellsOf(text: string, delimiter: string, relaxed = false): string[] | 'open' | 'broken' {
  if (!text.includes('"')) return text.split(delimiter).map((cell) => cell.trim());
  try {
    const records = parseCsv(text, { delimiter, trim: true, relax_quotes: relaxed, record_delimiter: '\n' });
    return records.length === 1 && records[0] ? records[0] : 'broken';
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // A quote in the middle of an unquoted cell, as in `a 27" screen`, can only be meant as itself.
    if (error.code === 'INVALID_OPENING_QUOTE' && !relaxed) return cellsOf(text, delimiter, true);
    return error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'open' : 'broken';
  }
}

function withoutEmptyEnd(cells: string[]): string[] {
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

/** Why an id cannot be the one that was meant, if it shows signs of having been changed on its way. */
export function idDamage(id: string): string | undefined {
  if (/[\p{Cc}\ufffd\ufeff\u00a0\u200b]/u.test(id)) return 'the id holds an invisible or damaged character';
  if (/^\d[.,]\d+E\+\d+$|^\d+\.0$/.test(id))
    return 'a spreadsheet has turned the id into a number. Format the column as text';
  return undefined;
}
