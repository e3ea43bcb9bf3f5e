import { Option, type Command } from 'commander';
import { DeletionRequest, RetentionRequest } from '../../../contract/compliance/deletions.js';
import { parse } from '../../../contract/parse.js';
import { SPECIAL_CATEGORIES } from '../../../domain/categories.js';
import { applyRetention, deleteEverywhere } from '../../../forget/deletion/delete-everywhere.js';
import { deleteSelected } from '../../../forget/deletion/delete-selected.js';
import { updatePeopleIndex } from '../../../indexing/people/update-index.js';
import { printDeletion } from '../../describe-deletion.js';
import { asCase, caseFieldsOf, type CaseOptions } from '../../options.js';
import { subcommand } from '../../output.js';
import { withTenant } from '../../with-app.js';

interface Options extends CaseOptions, Omit<DeletionRequest, 'userId' | 'sessionId' | 'reference'> {
  user?: string;
  session?: string;
}

/** A command has no time limit. */
const TO_THE_END = { shouldContinue: (): boolean => true };

export function forgetCommand(program: Command): void {
  const description = 'delete a value, a time range or other records, for one user or team, or for all';
  asCase(
    subcommand(
      program,
      'forget',
      description,
      'memveil forget --everywhere --value odile@example.org --dry-run',
    ),
  )
    .option('--user <userId>', "in one user's memory, by id or ref")
    .option('--team <name>', "in one team's memory")
    .addOption(
      new Option('--everywhere', 'for every user and team of the tenant').conflicts(['user', 'team']),
    )
    .option('--value <value>', 'a personal value, in any spelling')
    .option('--after <time>', 'records from this time on')
    .option('--before <time>', 'records before this time')
    .option('--session <id>', "one session's records")
    .option('--agent <name>', "one agent's records")
    .option('--tag <tag>', 'memories with this tag')
    .addOption(
      new Option('--category <category>', 'records in a special category').choices(SPECIAL_CATEGORIES),
    )
    .option('--dry-run', 'only show what would be deleted')
    .action(async (options: Options, command: Command) => {
      const {
        user: userId,
        team,
        everywhere,
        value,
        after,
        before,
        session: sessionId,
        agent,
        tag,
        category,
        dryRun,
      } = options;
      if ((userId ?? team ?? everywhere) === undefined)
        command.error('error: give --user, --team or --everywhere');
      const selectors = { value, after, before, sessionId, agent, tag, category };
      if (Object.values(selectors).every((given) => given === undefined))
        command.error(
          'error: say what to delete, as with --value or --before. "memveil erase" erases a whole user',
        );
      const request = parse(
        DeletionRequest,
        { userId, team, everywhere, dryRun, ...selectors, ...caseFieldsOf(options) },
        'the options',
      );

      const deletion = await withTenant(options.tenant, async (services, caller) => {
        if (!everywhere) return deleteSelected(services, caller, request);
        if (value !== undefined) await updatePeopleIndex(services);
        return deleteEverywhere(services, caller, request, TO_THE_END);
      });
      printDeletion(options, deletion);
    });
}

export function retentionCommand(program: Command): void {
  const retention = program.command('retention').description('work with retention periods');
  const description = "apply the policy's shortened retention periods to stored records";
  asCase(subcommand(retention, 'apply', description, 'memveil retention apply --tenant acme --dry-run'))
    .option('--dry-run', 'only show what would expire')
    .action(async (options: CaseOptions & { dryRun?: boolean }) => {
      const request = parse(
        RetentionRequest,
        { ...caseFieldsOf(options), dryRun: options.dryRun },
        'the options',
      );
      printDeletion(
        options,
        await withTenant(options.tenant, (services, caller) =>
          applyRetention(services, caller, request, TO_THE_END),
        ),
      );
    });
}
