import type { Command } from 'commander';
import { checkpoint, readHead, type SignedHead } from '../../../audit/checkpoints.js';
import { exportAudit } from '../../../audit/export.js';
import { verifyChains, type ChainReport } from '../../../audit/verify.js';
import { AuditExportQuery } from '../../../contract/compliance/audit.js';
import { parse } from '../../../contract/parse.js';
import { DEFAULT_TENANT } from '../../../domain/access.js';
import { SetupError } from '../../../platform/errors.js';
import type { Services } from '../../../services.js';
import { jwsIn, readInput } from '../../input.js';
import { EXIT, print, subcommand, writeOut, type OutputOptions } from '../../output.js';
import { withApp, withTenant } from '../../with-app.js';

type ExportOptions = OutputOptions & { tenant: string; out?: string; user?: string; trace?: string };

export function auditCommand(program: Command): void {
  const audit = program.command('audit').description('verify, sign and export the audit trail');

  subcommand(
    audit,
    'verify',
    "check the hash chain of every tenant's audit trail",
    'memveil audit verify --checkpoints kept.txt',
  )
    .option(
      '--checkpoints <file>',
      'saved output of "audit checkpoint", to detect a trail that was truncated or rewritten',
    )
    .action(async (options: OutputOptions & { checkpoints?: string }) => {
      const chains = await withApp('existing', async ({ services }) =>
        verifyChains(services, await checkpointsIn(services, options.checkpoints)),
      );
      print(options, { chains }, chains.map(describe).join('\n') || 'The audit trail is empty.');
      if (chains.some(({ brokenAt }) => brokenAt !== null)) process.exitCode = EXIT.failed;
    });

  subcommand(
    audit,
    'checkpoint',
    "sign the latest entry of every tenant's trail, for you to store outside memveil",
    'memveil audit checkpoint >> kept.txt',
  ).action((options: OutputOptions) =>
    withApp('existing', async ({ services }) => {
      for (const chain of await services.stores.ledger.audit.chains()) {
        const jws = await checkpoint(services, chain);
        print(options, { tenant: chain.tenant, ...chain.head, jws }, jws);
      }
    }),
  );

  subcommand(
    audit,
    'export',
    "export a tenant's audit trail",
    'memveil audit export --format csv --user u-42 --out trail.csv',
  )
    .option('--format <format>', 'jsonl or csv', 'jsonl')
    .option('--out <file>', 'write to this file instead of standard output')
    .option('--tenant <name>', 'the tenant', DEFAULT_TENANT)
    .option('--user <userId>', "only this user's entries")
    .option('--space <id>', 'only entries with this space id, which also finds an erased user')
    .option('--agent <name>', "only this agent's entries")
    .option('--action <action>', 'only this action, such as reveal or erasure.complete')
    .option('--trace <id>', "only this trace's entries")
    .option('--after <time>', 'only entries from this ISO 8601 time on')
    .option('--before <time>', 'only entries before this ISO 8601 time')
    .action(async ({ json: _json, tenant, out, user, trace, ...filter }: ExportOptions) => {
      const query = parse(AuditExportQuery, { ...filter, userId: user, traceId: trace }, 'options');
      await withTenant(tenant, async (services, caller) => {
        await writeOut(out, await exportAudit(services, caller, query));
      });
    });
}

async function checkpointsIn(services: Services, file: string | undefined): Promise<SignedHead[]> {
  if (file === undefined) return [];
  const kept: SignedHead[] = [];
  for (const jws of jwsIn(readInput(file))) {
    const head = await readHead(services, 'checkpoint', jws);
    if (!head)
      throw new SetupError(
        `Checkpoint ${kept.length + 1} in ${file} is damaged, or was not signed by this installation.`,
      );
    kept.push(head);
  }
  if (kept.length === 0) throw new SetupError(`${file} contains no checkpoint.`);
  return kept;
}

function describe({ tenant, agedOut, verified, fault, head }: ChainReport): string {
  if (fault !== null) return `${tenant}: BROKEN. ${fault}`;
  return `${tenant}: ${verified} entries verified${agedOut > 0 ? ` after ${agedOut} that have aged out` : ''}, ending in ${head}`;
}
