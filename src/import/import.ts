import type { Caller } from '../domain/access.js';
import { MemveilError, safeMessage, SetupError } from '../platform/errors.js';
import type { Services } from '../services.js';
import { Embedding } from './embedding.js';
import { checkExport } from './export/check.js';
import { checkHistory, type HistoryOptions } from './history.js';
import { formatOf, type Format } from './read/items.js';
import { openSource } from '../platform/text-source.js';
import { Report, type Listener, type Summary } from './report.js';
import type { Checked } from './run.js';
import { Scratch } from './scratch.js';

export interface FileOptions extends HistoryOptions {
  format?: Format | undefined;
  encoding?: string | undefined;
}

/** The first of two readings. It needs no installation, so whatever it refuses has changed nothing. */
export function checkFile(path: string, options: FileOptions, note: (text: string) => void): Checked {
  const source = openSource(path, { encoding: options.encoding, consequence: 'Nothing was imported.', note });
  const format = options.format ?? formatOf(source);
  return format === 'export' ? checkExport(source, options.user) : checkHistory(source, format, options);
}

/** A dry run takes null for the services where the tenant has nothing yet, since even looking would make its key. */
export type Target = { dryRun: false; services: Services } | { dryRun: true; services: Services | null };

/** The second reading. An outage ends it with a summary of what was stored until then. */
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
  const writing = embedding && { services: embedding.partsForWriting(), embedding };
  try {
    await file.store({ caller, clock: services?.clock ?? Date.now, report, scratch, services, writing });
  } catch (error) {
    if (!(error instanceof MemveilError || error instanceof SetupError)) throw error;
    report.summary.stopped = safeMessage(error);
  } finally {
    scratch.close();
    report.summary.pending = (await embedding?.finish()) ?? null;
  }
  report.summary.problems.sort((a, b) => a.line - b.line || (a.item ?? 0) - (b.item ?? 0));
  return report.summary;
}
