import type { Command } from 'commander';
import { systemCaller } from '../../auth/permissions.js';
import { Name } from '../../contract/common.js';
import { parse } from '../../contract/parse.js';
import { UnlearnRequest, type Unlearnt } from '../../contract/unlearning.js';
import { DEFAULT_TENANT } from '../../domain/access.js';
import { checkTenantExists } from '../../forget/erasure/erase-tenant.js';
import { unlearn } from '../../masking/unlearn.js';
import { print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

interface Options extends OutputOptions {
  user?: string;
  team?: string;
  everywhere?: boolean;
  undo?: boolean;
  tenant: string;
}

export function unlearnCommand(program: Command): void {
  subcommand(
    program,
    'unlearn <value>',
    'say that a masked value is not personal',
    'memveil unlearn Django --everywhere',
  )
    .option('--user <id>', "in one user's memory")
    .option('--team <name>', "in one team's memory")
    .option('--everywhere', 'for every user and team of the tenant, now and later')
    .option('--undo', 'mask it again')
    .option('--tenant <name>', 'the tenant', DEFAULT_TENANT)
    .action(async (value: string, options: Options, command: Command) => {
      const { user: userId, team, everywhere, undo } = options;
      if ([userId, team, everywhere].filter((given) => given !== undefined).length !== 1)
        command.error('error: give one of --user, --team and --everywhere');
      const request = parse(UnlearnRequest, { value, userId, team, everywhere, undo }, 'the value');
      const caller = systemCaller('cli', parse(Name, options.tenant, 'the tenant'));

      const result = await withApp('existing', async ({ services }) => {
        await checkTenantExists(services, caller.tenant);
        await services.embedder?.start(progressBar());
        return unlearn(services, caller, request);
      });
      print(options, result, describe(result, undo));
    });
}

function describe({ spaces, records, pending }: Unlearnt, undo = false): string {
  const behind = pending.length > 0 ? ' A running server will make their vectors anew.' : '';
  return `The value is ${undo ? 'masked again' : 'no longer masked'}. Users and teams that had it: ${spaces}. Records: ${records}.${behind}`;
}
