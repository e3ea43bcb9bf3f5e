/** CSV that a spreadsheet opens as it was meant. */
import { stringify } from 'csv-stringify/sync';

/** The byte order mark tells a spreadsheet that the file is UTF-8. */
export function csvHeader(columns: readonly string[]): string {
  return `\ufeff${columns.join(',')}\r\n`;
}

/** Every text is quoted. Otherwise a spreadsheet that guesses another separator could split a cell. */
export function csvRows(columns: readonly string[], rows: object[]): string {
  return stringify(rows, {
    columns,
    escape_formulas: true,
    quoted_string: true,
    record_delimiter: 'windows',
  });
}
