import type { Command } from 'commander';
import { parse } from '../../contract/parse.js';
import { UnlearnRequest, type Unlearnt } from '../../contract/unlearning.js';
import { DEFAULT_TENANT } from '../../domain/access.js';
import { unlearn } from '../../masking/unlearn.js';
import { print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { withTenant } from '../with-app.js';

interface Options extends OutputOptions {
  user?: string;
  team?: string;
  everywhere?: boolean;
  undo?: boolean;
  dryRun?: boolean;
  tenant: string;
}

export function unlearnCommand(program: Command): void {
  subcommand(
    program,
    'unlearn <value>',
    'stop masking a value that is not personal',
    'memveil unlearn Django --everywhere',
  )
    .option('--user <id>', "in one user's memory")
    .option('--team <name>', "in one team's memory")
    .option('--everywhere', 'for every user and team of the tenant, now and later')
    .option('--undo', 'mask the value again')
    .option('--dry-run', 'only count what would change')
    .option('--tenant <name>', 'the tenant', DEFAULT_TENANT)
    .action(async (value: string, options: Options, command: Command) => {
      const { user: userId, team, everywhere, undo, dryRun } = options;
      if ([userId, team, everywhere].filter((given) => given !== undefined).length !== 1)
        command.error('error: give exactly one of --user, --team and --everywhere');
      const request = parse(UnlearnRequest, { value, userId, team, everywhere, undo, dryRun }, 'the value');

      const result = await withTenant(options.tenant, async (services, caller) => {
        await services.embedder?.start(progressBar());
        return unlearn(services, caller, request);
      });
      print(options, result, describe(result, options));
    });
}

function describe({ spaces, records, pending }: Unlearnt, { undo, dryRun }: Options): string {
  const behind = pending.length > 0 ? ' A running server will embed those records again.' : '';
  return `The value ${dryRun ? 'would be' : 'is'} ${undo ? 'masked again' : 'no longer masked'}. Users and teams that had it: ${spaces}. Records: ${records}.${behind}`;
}
