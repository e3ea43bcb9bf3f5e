import type { Caller } from '../domain/access.js';
import { MemveilError, safeMessage, SetupError } from '../platform/errors.js';
import type { Services } from '../services.js';
import { Embedding } from './embedding.js';
import { checkExport } from './export/check.js';
import { checkHistory, type HistoryOptions } from './history.js';
import { openArchive } from './read/archive.js';
import { formatOf, itemsOf, type Format } from './read/items.js';
import { isZip } from './read/zip.js';
import { openSource, startOf } from '../platform/text-source.js';
import { Report, type Listener, type Summary } from './report.js';
import type { Checked } from './run.js';
import { Scratch } from './scratch.js';

export interface FileOptions extends HistoryOptions {
  format?: Format | undefined;
  encoding?: string | undefined;
}

/** The first of two passes over the file. It opens no store, so a refusal changes nothing. */
export async function checkFile(
  path: string,
  options: FileOptions,
  note: (text: string) => void,
): Promise<Checked> {
  const consequence = 'Nothing was imported.';
  if (isZip(startOf(path))) return checkHistory(await openArchive(path, consequence), options, note);
  const source = openSource(path, { encoding: options.encoding, consequence, note });
  const format = options.format ?? formatOf(source);
  if (format === 'export') return checkExport(source, options.user);
  return checkHistory(
    {
      refusal: (line, reason) => source.refusal(line, reason),
      open: (onUnread) => itemsOf(source, format, onUnread),
    },
    options,
    note,
  );
}

/** In a dry run, `services` is null for a tenant that has no data yet, because even a lookup would create its key. */
export type Target = { dryRun: false; services: Services } | { dryRun: true; services: Services | null };

/** The second pass. An outage ends it early, with a summary of the rows stored so far. */
export async function importFile(
  file: Checked,
  target: Target,
  caller: Caller,
  listener: Listener,
): Promise<Summary> {
  const { services } = target;
  const report = new Report(listener);
  const scratch = new Scratch();
  const embedding = target.dryRun ? null : new Embedding(target.services);
  const writing = embedding && { services: embedding.servicesForWriting(), embedding };
  try {
    await file.store({ caller, clock: services?.clock ?? Date.now, report, scratch, services, writing });
  } catch (error) {
    if (!(error instanceof MemveilError || error instanceof SetupError)) throw error;
    report.summary.stopped = safeMessage(error);
  } finally {
    scratch.close();
    report.summary.pending = (await embedding?.finish()) ?? null;
  }
  report.summary.problems.sort(
    (a, b) => (a.file ?? '').localeCompare(b.file ?? '') || a.line - b.line || (a.item ?? 0) - (b.item ?? 0),
  );
  return report.summary;
}
