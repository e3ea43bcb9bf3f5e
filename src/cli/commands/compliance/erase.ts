import { Option, type Command } from 'commander';
import {
  ErasureRequest,
  TenantErasureRequest,
  type Erasure,
  type ErasurePreview,
} from '../../../contract/compliance/erasures.js';
import { parse } from '../../../contract/parse.js';
import type { Caller } from '../../../domain/access.js';
import { erase } from '../../../forget/erase.js';
import { eraseTenant, previewTenantErasure } from '../../../forget/erasure/erase-tenant.js';
import { previewErasure } from '../../../forget/erasure/preview.js';
import type { Services } from '../../../services.js';
import { describeErasure, describePreview, summaryOf } from '../../describe-erasure.js';
import { encodingOption } from '../../input.js';
import { asCase, caseFieldsOf, type CaseOptions } from '../../options.js';
import { EXIT, print, progressBar, subcommand, warn } from '../../output.js';
import { readUserList, type ListedUser } from '../../user-list.js';
import { withTenant } from '../../with-app.js';

interface Options extends CaseOptions {
  file?: string;
  encoding?: string;
  wholeTenant?: string;
  suppress?: boolean;
  dryRun?: boolean;
}

type Outcome = Erasure | ErasurePreview;

export function eraseCommand(program: Command): void {
  asCase(
    subcommand(
      program,
      'erase [userId]',
      'erase a user by id or ref, a list of users or a tenant, and print the receipts',
      'memveil erase u-42 --reference DSR-1881',
    ),
  )
    .option(
      '--file <list>',
      'a file with one user id per line, or CSV with a userId column and an optional reference column',
    )
    .addOption(
      new Option('--whole-tenant <name>', "erase all of a tenant's users, and revoke its API keys").conflicts(
        ['tenant', 'suppress'],
      ),
    )
    .addOption(encodingOption())
    .option('--suppress', 'refuse later writes for the user')
    .option('--dry-run', 'only show what would be erased')
    .action(async (userId: string | undefined, options: Options, command: Command) => {
      const { file, wholeTenant } = options;
      if ([userId, file, wholeTenant].filter((given) => given !== undefined).length !== 1)
        command.error('error: give exactly one of a user id, --file and --whole-tenant');
      const listed = file === undefined ? undefined : readUserList(file, options.encoding);

      const isDone = await withTenant(wholeTenant ?? options.tenant, async (services, caller) => {
        if (listed) return eraseList(services, caller, listed, options);
        const outcome = await (userId === undefined
          ? eraseWholeTenant(services, caller, options)
          : eraseOne(services, caller, userId, options));
        warn(outcome);
        print(
          options,
          outcome,
          outcome.status === 'preview' ? describePreview(outcome) : describeErasure(outcome),
        );
        return isFinal(outcome);
      });
      if (!isDone) process.exitCode = EXIT.unfinished;
    });
}

const isFinal = ({ status }: Outcome): boolean => status === 'completed' || status === 'preview';

function eraseOne(services: Services, caller: Caller, userId: string, options: Options): Promise<Outcome> {
  const request = parse(
    ErasureRequest,
    { userId, ...caseFieldsOf(options), suppress: options.suppress },
    'userId',
  );
  return options.dryRun ? previewErasure(services, caller, request) : erase(services, caller, request);
}

async function eraseWholeTenant(services: Services, caller: Caller, options: Options): Promise<Outcome> {
  const request = parse(
    TenantErasureRequest,
    { tenant: caller.tenant, ...caseFieldsOf(options) },
    'the tenant',
  );
  if (options.dryRun) return previewTenantErasure(services, caller, request.tenant);
  let total = 0;
  for await (const { held } of services.stores.ledger.spaces.each(request.tenant)) total += Number(!held);
  const progress = progressBar();
  return eraseTenant(services, caller, request, ({ completed, pending }) => {
    progress('erasing users', Math.min(completed + pending, total), total);
    return true;
  });
}

/** Prints each outcome at once, so that an interruption loses no receipt. */
async function eraseList(
  services: Services,
  caller: Caller,
  users: readonly ListedUser[],
  options: Options,
): Promise<boolean> {
  const progress = progressBar();
  const tally = { unknown: 0, open: 0 };
  for (const [done, { line, userId, reference = options.reference }] of users.entries()) {
    const outcome = await eraseOne(services, caller, userId, { ...options, reference });
    print(options, { line, userId, ...outcome }, `line ${line}  ${userId}  ${summaryOf(outcome)}`);
    if (outcome.notice) console.error(`line ${line}: ${outcome.notice}`);
    warn(outcome);
    tally.unknown += Number((outcome.status === 'preview' ? outcome : outcome.receipt)?.users === 0);
    tally.open += Number(!isFinal(outcome));
    if (!process.stdout.isTTY)
      progress(options.dryRun ? 'counting' : 'erasing users', done + 1, users.length);
  }
  const known = `${users.length - tally.unknown - tally.open} ${options.dryRun ? 'would be erased' : 'erased'}`;
  console.error(
    `${users.length} users: ${known}, ${tally.unknown} not known, ${tally.open} pending or held.`,
  );
  return tally.open === 0;
}
