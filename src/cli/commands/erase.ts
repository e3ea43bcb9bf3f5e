import type { Command } from 'commander';
import { systemCaller } from '../../auth/permissions.js';
import { Name } from '../../contract/common.js';
import { ErasureRequest, type Erasure } from '../../contract/erasures.js';
import { parse } from '../../contract/parse.js';
import { DEFAULT_TENANT } from '../../domain/access.js';
import { SetupError } from '../../domain/errors.js';
import { erase } from '../../forget/erase.js';
import { EXIT, print, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

interface Options extends OutputOptions {
  tenant: string;
  reference?: string;
  suppress?: boolean;
}

export function eraseCommand(program: Command): void {
  subcommand(
    program,
    'erase <userId>',
    'erase a user, and print the receipt',
    'memveil erase u-42 --reference DSR-1881',
  )
    .option('--tenant <name>', "the user's tenant", DEFAULT_TENANT)
    .option('--reference <text>', 'your case number, signed into the receipt')
    .option('--suppress', 'refuse later writes for this user')
    .action(async (userId: string, options: Options) => {
      const request = parse(
        ErasureRequest,
        { userId, reference: options.reference, suppress: options.suppress },
        'userId',
      );
      const caller = systemCaller('cli', parse(Name, options.tenant, '--tenant'));
      const erasure = await withApp('existing', async ({ parts }) => {
        // A mistyped tenant would get a signed receipt that nothing was held.
        const known =
          caller.tenant === DEFAULT_TENANT ||
          (await parts.stores.keys.get({ kind: 'tenant', id: caller.tenant }));
        if (!known) throw new SetupError(`There is no tenant named "${caller.tenant}". Check --tenant.`);
        return erase(parts, caller, request);
      });
      print(options, erasure, describeErasure(erasure));
      if (erasure.status !== 'completed') process.exitCode = EXIT.unfinished;
    });
}

export function describeErasure({ id, status, receipt }: Erasure): string {
  if (!receipt)
    return `Erasure ${id} is ${status}. The user is unreadable; the server or "memveil sweep" will finish it.`;
  return [
    `Erasure ${id} is ${status}. ${receipt.keyDestroyed ? "The user's key is destroyed." : 'Nothing was held on this user.'}`,
    ...receipt.stores.map(
      ({ store, adapter, deleted, remaining }) =>
        `  ${`${store} (${adapter})`.padEnd(18)} ${deleted} deleted, ${remaining} remaining`,
    ),
    `Signed receipt: ${receipt.jws}`,
  ].join('\n');
}
