import { stringify } from 'csv-stringify/sync';
import type { AuditEntry, AuditExportQuery } from '../contract/compliance/audit.js';
import type { Caller } from '../domain/access.js';
import { jsonLines } from '../platform/json.js';
import type { Services } from '../services.js';
import { allAudit } from './list.js';

const COLUMNS = ['seq', 'at', 'action', 'agent', 'credential', 'space', 'ids', 'traceId', 'hash'];

/** Streams the audit trail as CSV or JSON Lines. */
export async function exportAudit(
  services: Services,
  caller: Caller,
  { format, ...filter }: AuditExportQuery,
): Promise<AsyncIterable<string>> {
  const pages = await allAudit(services, caller, filter);
  return (async function* () {
    // The byte order mark tells a spreadsheet that the file is UTF-8.
    if (format === 'csv') yield `\ufeff${COLUMNS.join(',')}\r\n`;
    for await (const entries of pages) yield format === 'csv' ? asCsv(entries) : jsonLines(entries);
  })();
}

/** Every cell is quoted. Otherwise a spreadsheet that guesses another separator could split a cell. */
function asCsv(entries: readonly AuditEntry[]): string {
  return stringify(
    entries.map((entry) => ({ ...entry, ids: entry.ids.join(' ') })),
    { columns: COLUMNS, escape_formulas: true, quoted_string: true, record_delimiter: 'windows' },
  );
}
