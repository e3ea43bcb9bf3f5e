import type { AuditEntry, AuditExportQuery } from '../contract/compliance/audit.js';
import type { Caller } from '../domain/access.js';
import { csvHeader, csvRows } from '../platform/csv.js';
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
    if (format === 'csv') yield csvHeader(COLUMNS);
    for await (const entries of pages) yield format === 'csv' ? asCsv(entries) : jsonLines(entries);
  })();
}

function asCsv(entries: readonly AuditEntry[]): string {
  return csvRows(
    COLUMNS,
    entries.map((entry) => ({ ...entry, ids: entry.ids.join(' ') })),
  );
}
