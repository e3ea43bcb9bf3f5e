import type { Command } from 'commander';
import { storesFor } from '../../app.js';
import { finishRestore, type Restored } from '../../forget/restore/finish-restore.js';
import { restoreBackup, type RestoreOrder } from '../../forget/restore/restore.js';
import { createLog } from '../../settings/log.js';
import { readSettings } from '../../settings/settings.js';
import { Masters } from '../../vault/keys/masters.js';
import { EXIT, print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

export function restoreCommand(program: Command): void {
  subcommand(
    program,
    'restore',
    'restore backups, replay the journal, and rebuild the indexes',
    'memveil restore --data data-monday.db --keys keys-monday.db --journal journal.jsonl',
  )
    .option('--data <file>', 'a backup of the data (default: keep the current ledger)')
    .option('--keys <file>', 'a backup of the keys (default: keep the current key store)')
    .option('--journal <file>', 'the newest backup of the journal')
    .option('--replace', 'overwrite existing embedded stores')
    .option('--force', 'continue without the newest journal, although erased or deleted data may come back')
    .action(async (options: OutputOptions & RestoreOrder) => {
      const settings = readSettings(process.env);
      const inPlace = storesFor(settings, createLog(settings));
      await restoreBackup(
        { settings: settings.stores, inPlace, masters: new Masters(settings.masters), clock: Date.now },
        options,
      );
      const restored = await withApp('restore', async ({ services }) => {
        await services.embedder?.start(progressBar());
        return finishRestore(services, progressBar());
      });
      print(options, restored, describe(restored));
      if (restored.remaining + restored.erasures.pending > 0) process.exitCode = EXIT.unfinished;
    });
}

function describe({ erasures, indexed, remaining, problem, usersWithoutKey }: Restored): string {
  return [
    `Restored, and the journal is replayed. Erasures carried out again: ${erasures.completed}. Records indexed: ${indexed}.`,
    remaining + erasures.pending > 0 &&
      `The server will finish ${erasures.pending} erasures and index ${remaining} records. ${problem ?? ''}`,
    usersWithoutKey > 0 &&
      `Warning: ${usersWithoutKey} users cannot be read, because the keys are older than the data. Restore newer keys, or erase those users.`,
  ]
    .filter(Boolean)
    .join('\n');
}
