import type { Command } from 'commander';
import { SetupError } from '../../platform/errors.js';
import { parseMasterKey } from '../../vault/keys/master-key.js';
import { rotateMasterKey } from '../../vault/keys/rewrap.js';
import { print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

export function rotateKeyCommand(program: Command): void {
  subcommand(
    program,
    'rotate-key',
    'switch to a new master key, and rewrap every stored key with it',
    'memveil rotate-key --to kms:alias/memveil',
  )
    .option('--to <kms:key>', 'a key in AWS KMS (default: MEMVEIL_NEXT_MASTER_KEY, or else a new local key)')
    .action(async (options: OutputOptions & { to?: string }) => {
      const to = options.to === undefined ? undefined : parseMasterKey(options.to);
      // A secret on the command line would stay in the shell's history.
      if (options.to !== undefined && !(to && 'kmsKeyId' in to)) {
        throw new SetupError(
          '--to takes "kms:" and a key\'s id, ARN or alias. Give a local key in MEMVEIL_NEXT_MASTER_KEY.',
        );
      }
      const rotation = await withApp('existing', ({ services, keyring }) =>
        rotateMasterKey(services.stores.keys, keyring, to, progressBar()),
      );
      const nextStep = rotation.settingsUpdated
        ? 'The master key file now contains the new key. Back it up. Older backups of the key store still need the old key.'
        : 'Now set MEMVEIL_MASTER_KEY to the new key and unset MEMVEIL_NEXT_MASTER_KEY, on every server.';
      print(options, rotation, `Rewrapped ${rotation.rewrapped} keys under ${rotation.master}. ${nextStep}`);
    });
}
