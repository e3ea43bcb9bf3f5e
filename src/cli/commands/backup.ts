import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { SetupError } from '../../platform/errors.js';
import { writeTextWhole } from '../../platform/whole-file.js';
import { readSettings } from '../../settings/settings.js';
import { snapshot } from '../../stores/backup.js';
import { journalText, readJournalFile } from '../../stores/keys/journal-file.js';
import type { Stores } from '../../stores/stores.js';
import { print, subcommand, type OutputOptions } from '../output.js';
import { withStores } from '../with-app.js';

interface Options extends OutputOptions {
  data?: string;
  keys?: string;
  journal?: string;
}

export function backupCommand(program: Command): void {
  subcommand(
    program,
    'backup',
    'back up the data, the keys and the journal, each to its own file',
    'memveil backup --data /backups/data-monday.db --keys /safe/keys-monday.db --journal /offsite/journal.jsonl',
  )
    .option('--data <file>', 'write the ledger here; it contains no keys')
    .option(
      '--keys <file>',
      'write the key store here; store it apart from the data, and delete old copies soon',
    )
    .option('--journal <file>', 'write the journal of erasures and deletions here, replacing an older copy')
    .action(async ({ json, data, keys, journal }: Options) => {
      const settings = readSettings(process.env);
      const files = [data, keys, journal].flatMap((file) => (file === undefined ? [] : resolve(file)));
      if (files.length === 0) throw new SetupError('Give at least one of --data, --keys and --journal.');
      if (new Set(files).size < files.length)
        throw new SetupError('Give --data, --keys and --journal different files.');
      for (const file of [data, keys])
        if (file !== undefined && existsSync(file)) throw new SetupError(`${file} exists. Name a new file.`);

      // The order matters: the keys must open all of the data, and the journal must be the newest of the three.
      if (data !== undefined) await snapshot(settings.stores, 'ledger', data);
      if (keys !== undefined) await snapshot(settings.stores, 'keys', keys);
      if (journal !== undefined) await withStores(settings, (stores) => exportJournal(stores, journal));
      const note =
        keys === undefined
          ? []
          : ['The master key is in no backup. Keep it safe, because nothing can be restored without it.'];
      print({ json }, { data, keys, journal }, [...files.map((file) => `Wrote ${file}`), ...note].join('\n'));
    });
}

/** Needs only the key store, so it also works after the ledger is lost. */
async function exportJournal({ keys }: Stores, file: string): Promise<void> {
  const installation = await keys.inspect();
  if (installation === null) throw new SetupError(`There is no key store in ${keys.location}.`);
  const before = existsSync(file) ? await readJournalFile(file) : { installation, last: 0 };
  const [shared] = await keys.journal.rowsAfter(before.last - 1, 1);
  if (before.installation !== installation || (before.last > 0 && shared?.seq !== before.last))
    throw new SetupError(
      `${file} has entries that this key store lacks, so it is not replaced. Restore with it, or name a new file.`,
    );
  await writeTextWhole(file, journalText(keys.journal, installation));
}
