import { CsvError, parse as parseCsv } from 'csv-parse/sync';
import { LIMITS } from '../../domain/limits.js';
import { headOf, isFiller, linesOf, type Line, type Source } from '../../platform/text-source.js';

const DELIMITERS = [',', ';', '\t', '|'];
const TITLE_LINES = 30;
/** A quote that is still open after this many characters counts as a stray quote. */
const LONGEST_ROW = 4 * LIMITS.textLength;

export interface Header {
  line: number;
  delimiter: string;
  /** The column names, as written. */
  columns: string[];
  hasTitle: boolean;
}

export type Row = { line: number } & ({ cells: string[] } | { fault: string });

/** A name without its letter case and punctuation: "User ID", "user_id" and "userId" are the same. */
export function plainName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/**
 * Finds the header and the delimiter together: the pair that `fitOf` scores highest. A score of 0 means no header.
 * csv-parse's `delimiter_auto` does not fit: it throws on text outside ASCII, and may choose a letter or a space.
 */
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
    source.note(`Line ${best.header.line} is the header. The lines above it are skipped as a title.`);
  return best.header;
}

/** The rows below a header, without empty rows and repeats of the header. `line` is the line that a row starts on. */
export function* rowsOf(source: Source, { line: headerLine, delimiter, columns }: Header): Iterable<Row> {
  const names = columns.map(plainName);
  let hasWarned = false;
  for (const row of recordsOf(source, headerLine, delimiter)) {
    if ('fault' in row) {
      yield row;
      continue;
    }
    if (!hasWarned && looksLikeSeveralRows(row.cells, delimiter, columns.length)) {
      hasWarned = true;
      source.note(
        `Line ${row.line} has a quoted cell whose lines each look like a row. It is read as one row: if its quotes are stray, mend them first. Later such lines are not reported.`,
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

/** Two stray quotes pair up and merge all the rows between them, even rows of different users. */
function looksLikeSeveralRows(cells: readonly string[], delimiter: string, columns: number): boolean {
  if (columns < 2 || !cells.some((cell) => cell.includes('\n'))) return false;
  const lines = cells.join(delimiter).split('\n');
  return lines.every((line) => line.split(delimiter).length === columns);
}

/**
 * Gives csv-parse one row at a time, because its stream loses the rows that follow a stray quote.
 * Here only that line is rejected, and the lines that the quote seemed to span are read again.
 */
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
  // Setting up a parser for each row is slow, and most rows have no quotes.
  if (!text.includes('"')) return text.split(delimiter).map((cell) => cell.trim());
  try {
    const records = parseCsv(text, { delimiter, trim: true, relax_quotes: relaxed, record_delimiter: '\n' });
    return records.length === 1 && records[0] ? records[0] : 'broken';
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // A quote in the middle of an unquoted cell, as in `a 27" screen`, is an ordinary character.
    if (error.code === 'INVALID_OPENING_QUOTE' && !relaxed) return cellsOf(text, delimiter, true);
    return error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'open' : 'broken';
  }
}

function withoutEmptyEnd(cells: string[]): string[] {
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

/** Explains how an id was damaged, by a spreadsheet or by copying. Undefined for a sound id. */
export function idDamage(id: string): string | undefined {
  if (/[\p{Cc}\ufffd\ufeff\u00a0\u200b]/u.test(id)) return 'the id holds an invisible or damaged character';
  if (/^\d[.,]\d+E\+\d+$|^\d+\.0$/.test(id))
    return 'a spreadsheet has turned the id into a number. Format the column as text';
  return undefined;
}
