/** The three standing orders on a user: legal holds, restrictions and suppressions. */
import { Option, type Command } from 'commander';
import { CallerId } from '../../../contract/common.js';
import { HoldRequest } from '../../../contract/compliance/holds.js';
import { RestrictionRequest } from '../../../contract/compliance/people.js';
import { parse } from '../../../contract/parse.js';
import { LIMITS } from '../../../domain/limits.js';
import { liftHold, listHolds, placeHold } from '../../../forget/holds.js';
import { liftListedSuppression, liftSuppression, listSuppressions } from '../../../forget/suppression.js';
import { liftRestriction, restrict } from '../../../people/restrict.js';
import { asCase, caseFieldsOf, tenantOption, type CaseOptions } from '../../options.js';
import { allPages, columns, print, quoted, subcommand, warn } from '../../output.js';
import { withTenant } from '../../with-app.js';

const shown = (text: string | null): string => (text === null ? '' : quoted(text));

export function holdsCommand(program: Command): void {
  const holds = program.command('holds').description('place, list and lift legal holds');

  subcommand(
    holds,
    'place <userId>',
    "keep a user's data from being purged",
    'memveil holds place u-42 --reference CASE-17',
  )
    .option('--reference <text>', 'your case number')
    .addOption(tenantOption())
    .action(async (userId: string, options: CaseOptions) => {
      const request = parse(HoldRequest, { userId, reference: options.reference }, 'userId');
      const hold = await withTenant(options.tenant, (services, caller) =>
        placeHold(services, caller, request),
      );
      warn(hold);
      print(options, hold, `Hold ${hold.id} is in place.`);
    });

  subcommand(holds, 'list', "list a tenant's legal holds", 'memveil holds list')
    .addOption(tenantOption())
    .action(async (options: CaseOptions) => {
      const items = await withTenant(options.tenant, (services, caller) =>
        listHolds(services, caller, { withUsers: true }),
      );
      const rows = items.map(({ id, reference, placedAt, userId, ref }) => [
        id,
        shown(reference),
        placedAt,
        shown(userId ?? null) || (ref ?? ''),
      ]);
      print(
        options,
        { items },
        rows.length > 0 ? columns(['id', 'reference', 'placed', 'user'], rows) : 'There are no holds.',
      );
    });

  subcommand(holds, 'lift <id>', 'lift a legal hold, and purge what it kept', 'memveil holds lift 6f1c0a52-…')
    .addOption(tenantOption())
    .action(async (id: string, options: CaseOptions) => {
      await withTenant(options.tenant, (services, caller) => liftHold(services, caller, id));
      print(options, { id, lifted: true }, `Hold ${id} is lifted.`);
    });
}

export function restrictCommand(program: Command): void {
  const description = "keep a user's memory, but neither recall it nor add to it";
  asCase(subcommand(program, 'restrict <userId>', description, 'memveil restrict u-42 --reference DSR-1881'))
    .addOption(new Option('--lift', 'lift the restriction').conflicts(['reference', 'received']))
    .action(async (userId: string, options: CaseOptions & { lift?: boolean }) => {
      const request = parse(RestrictionRequest, { userId, ...caseFieldsOf(options) }, 'userId');
      await withTenant(options.tenant, async (services, caller) => {
        if (options.lift) {
          await liftRestriction(services, caller, request);
          return print(options, { lifted: true }, 'The user is not restricted any more.');
        }
        const restriction = await restrict(services, caller, request);
        warn(restriction);
        print(
          options,
          restriction,
          `The user is restricted since ${restriction.since}.\nSigned receipt: ${restriction.receipt.jws}`,
        );
      });
    });
}

export function suppressionsCommand(program: Command): void {
  const suppressions = program
    .command('suppressions')
    .description('list and lift the refusals of writes for erased users');

  subcommand(suppressions, 'list', "list a tenant's suppressions", 'memveil suppressions list')
    .addOption(tenantOption())
    .action(async (options: CaseOptions) => {
      const items = await withTenant(options.tenant, (services, caller) =>
        allPages((cursor) => listSuppressions(services, caller, { cursor, limit: LIMITS.pageSize })),
      );
      const rows = items.map(({ id, reference, since }) => [id, shown(reference), since ?? '']);
      print(
        options,
        { items },
        rows.length > 0 ? columns(['id', 'reference', 'since'], rows) : 'There are no suppressions.',
      );
    });

  subcommand(
    suppressions,
    'lift [id]',
    'allow writes for a suppressed user again',
    'memveil suppressions lift --user u-42',
  )
    .option('--user <userId>', "the user's id, in place of the id from the list")
    .addOption(tenantOption())
    .action(async (id: string | undefined, options: CaseOptions & { user?: string }, command: Command) => {
      if ((id === undefined) === (options.user === undefined))
        command.error('error: give either an id from the list or --user');
      await withTenant(options.tenant, (services, caller) =>
        id === undefined
          ? liftSuppression(services, caller, { userId: parse(CallerId, options.user, 'userId') })
          : liftListedSuppression(services, caller, id),
      );
      print(options, { lifted: true }, 'Writes for the user are allowed.');
    });
}
