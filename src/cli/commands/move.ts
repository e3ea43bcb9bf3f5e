import type { Command } from 'commander';
import { INDEXES, type IndexName } from '../../domain/records.js';
import { rebuildsUnderWay } from '../../indexing/reindex.js';
import { SetupError } from '../../platform/errors.js';
import { createLog } from '../../settings/log.js';
import { readSettings } from '../../settings/settings.js';
import { inspectInstallation } from '../../stores/installation.js';
import { filesLeftBehind, moveToServices } from '../../stores/move.js';
import type { Stores } from '../../stores/stores.js';
import { EXIT, print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';
import { describeRebuild, rebuild } from './reindex.js';

export function moveCommand(program: Command): void {
  subcommand(
    program,
    'move',
    'move an embedded (SQLite) installation to the stores in the MEMVEIL_*_URL settings',
    'MEMVEIL_LEDGER_URL=postgres://… MEMVEIL_KEYS_URL=postgres://… memveil move',
  ).action(async (options: OutputOptions) => {
    const settings = readSettings(process.env);
    const { urls } = settings.stores;
    if (!urls.ledger && !urls.keys)
      throw new SetupError(
        'Set MEMVEIL_LEDGER_URL and MEMVEIL_KEYS_URL to the PostgreSQL databases to move to.',
      );

    const rows = await moveToServices(settings.stores, createLog(settings), progressBar());
    const rebuilt = await withApp('rebuild', async (app) =>
      rebuild(app, await indexesToRebuild(app.services.stores)),
    );
    const leftBehind = filesLeftBehind(settings.stores);
    print(
      options,
      { rows, ...rebuilt, leftBehind },
      [
        ...Object.entries(rows).map(([name, count]) => `Moved the ${name} store: ${count} rows.`),
        describeRebuild(rebuilt),
        'No erasure will reach these files. Delete them once you have checked the result, and keep the master key:',
        ...leftBehind.map((file) => `  ${file}`),
      ].join('\n'),
    );
    if (rebuilt.remaining > 0) process.exitCode = EXIT.unfinished;
  });
}

/** The indexes that are now in another store, or whose rebuild was interrupted. */
async function indexesToRebuild(stores: Stores): Promise<IndexName[]> {
  const { faults } = await inspectInstallation(stores);
  const underWay = await rebuildsUnderWay(stores.ledger);
  return INDEXES.filter((index) => faults.has(index) || underWay.includes(index));
}
