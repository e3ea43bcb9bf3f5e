import { CsvError, parse as parseCsv } from 'csv-parse/sync';
import { CallerId } from '../contract/common.js';
import { SetupError } from '../domain/errors.js';
import { readInput } from './input.js';

export interface ListedUser {
  line: number;
  userId: string;
  reference?: string | undefined;
}

const DELIMITERS = [',', ';', '\t', '|'];
const TITLE_LINES = 20;

const columnName = (cell: string): string => cell.toLowerCase().replace(/[\s"_-]/g, '');

/**
 * Reads a list of users: a table with a `userId` column, or else one id to a line. An id that is misread would get a
 * receipt that nothing was held, so the whole list is checked first, and whatever is unclear is refused.
 */
export function readUserList(path: string): ListedUser[] {
  const refusal = (line: number, reason: string): SetupError =>
    new SetupError(`${path}, line ${line}: ${reason}. Nobody was erased.`);
  const text = readInput(path).replace(/^```\w*$/gm, '');
  const users = rowsOfTable(text, refusal) ?? rowsOfList(text, refusal);

  const distinct = new Map<string, ListedUser>();
  for (const user of users) {
    const { line, userId, reference } = user;
    for (const [column, cell] of Object.entries({ userId, reference })) {
      const fault = CallerId.optional().safeParse(cell).error?.issues[0]?.message;
      if (fault) throw refusal(line, `${column} ${fault}`);
    }
    if (/[\p{Cc}\ufffd\ufeff\u00a0\u200b]/u.test(userId))
      throw refusal(line, 'the id holds an invisible or damaged character');
    if (/^\d[.,]\d+E\+\d+$|^\d+\.0$/.test(userId))
      throw refusal(line, 'a spreadsheet has turned the id into a number. Format the column as text');
    const request = JSON.stringify([userId, reference]);
    if (!distinct.has(request)) distinct.set(request, user);
  }
  if (distinct.size === 0) throw new SetupError(`${path} names no user.`);
  return [...distinct.values()];
}

type Refusal = (line: number, reason: string) => SetupError;

/** Undefined when no header is found. What stands above the header is a title. */
function rowsOfTable(text: string, refusal: Refusal): ListedUser[] | undefined {
  const lines = text.split('\n');
  for (const [above, header] of lines.slice(0, TITLE_LINES).entries()) {
    const delimiter = DELIMITERS.find((candidate) =>
      header.split(candidate).map(columnName).includes('userid'),
    );
    if (delimiter === undefined) continue;
    if (lines.slice(0, above).some((line) => line.trim() !== '')) {
      if (!header.includes(delimiter))
        throw refusal(above + 1, 'a header stands below what may be ids. Remove it, or the lines above it');
      console.error(`Line ${above + 1} is the header. What stands above it is taken for a title.`);
    }
    const [names, ...rows] = cellsOf(lines.slice(above).join('\n'), delimiter, (line, reason) =>
      refusal(line + above, reason),
    );
    const columns = names?.cells.map(columnName) ?? [];
    if (columns.filter((name) => name === 'userid').length !== 1)
      throw refusal(above + 1, 'the header must have one userId column');

    return rows
      .filter(({ cells }) => cells.some(Boolean) && cells.map(columnName).join() !== columns.join())
      .map(({ line, cells }) => {
        if (cells.slice(columns.length).some(Boolean))
          throw refusal(
            line + above,
            'it has more cells than the header. Quote an id that holds the separator',
          );
        return {
          line: line + above,
          userId: cells[columns.indexOf('userid')] ?? '',
          reference: cells[columns.indexOf('reference')] || undefined,
        };
      });
  }
  return undefined;
}

function cellsOf(text: string, delimiter: string, refusal: Refusal): { line: number; cells: string[] }[] {
  try {
    const rows: unknown = parseCsv(text, { delimiter, trim: true, relax_column_count: true, info: true });
    return (rows as { record: string[]; info: { lines: number } }[]).map(({ record, info }) => ({
      line: info.lines,
      cells: record,
    }));
  } catch (error) {
    if (error instanceof CsvError) throw refusal(Number(error['lines']), 'its quotes do not pair up');
    throw error;
  }
}

function rowsOfList(text: string, refusal: Refusal): ListedUser[] {
  return text.split('\n').flatMap((written, i) => {
    const userId = written.trim();
    if (/[,;\t"]/.test(userId))
      throw refusal(i + 1, 'it looks like a row of a table. Add a header line with a userId column');
    return userId === '' ? [] : [{ line: i + 1, userId }];
  });
}
