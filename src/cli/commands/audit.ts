import type { Command } from 'commander';
import { checkpoint, readHead, type SignedHead } from '../../audit/checkpoints.js';
import { exportAudit } from '../../audit/export.js';
import { verifyChains, type ChainReport } from '../../audit/verify.js';
import { systemCaller } from '../../auth/permissions.js';
import { Name } from '../../contract/common.js';
import { AuditExportQuery } from '../../contract/compliance/audit.js';
import { parse } from '../../contract/parse.js';
import { DEFAULT_TENANT } from '../../domain/access.js';
import { checkTenantExists } from '../../forget/erasure/erase-tenant.js';
import { SetupError } from '../../platform/errors.js';
import type { Services } from '../../services.js';
import { jwsIn, readInput } from '../input.js';
import { EXIT, print, subcommand, writeOut, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

type ExportOptions = OutputOptions & { tenant: string; out?: string; user?: string; trace?: string };

export function auditCommand(program: Command): void {
  const audit = program.command('audit').description('work with the audit trail');

  subcommand(
    audit,
    'verify',
    "check every tenant's hash chain",
    'memveil audit verify --checkpoints kept.txt',
  )
    .option(
      '--checkpoints <file>',
      'checkpoints that you kept elsewhere, to find a chain that was cut or rewritten',
    )
    .action(async (options: OutputOptions & { checkpoints?: string }) => {
      const chains = await withApp('existing', async ({ services }) =>
        verifyChains(services, await keptIn(services, options.checkpoints)),
      );
      print(options, { chains }, chains.map(describe).join('\n') || 'The audit trail is empty.');
      if (chains.some(({ brokenAt }) => brokenAt !== null)) process.exitCode = EXIT.failed;
    });

  subcommand(
    audit,
    'checkpoint',
    "sign the end of every tenant's chain, to keep elsewhere",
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
    "write a tenant's trail",
    'memveil audit export --format csv --user u-42 --out trail.csv',
  )
    .option('--format <format>', 'jsonl or csv', 'jsonl')
    .option('--out <file>', 'in place of standard output')
    .option('--tenant <name>', 'the tenant', DEFAULT_TENANT)
    .option('--user <userId>', "one user's entries")
    .option('--space <id>', 'the same by the space of an entry, for a user who has been erased')
    .option('--agent <name>', "one agent's")
    .option('--action <action>', 'such as reveal or erasure.complete')
    .option('--trace <id>', "one trace's")
    .option('--after <time>', 'from this ISO 8601 time')
    .option('--before <time>', 'until this one')
    .action(async ({ json: _json, tenant, out, user, trace, ...filter }: ExportOptions) => {
      const query = parse(AuditExportQuery, { ...filter, userId: user, traceId: trace }, 'options');
      const caller = systemCaller('cli', parse(Name, tenant, '--tenant'));
      await withApp('existing', async ({ services }) => {
        await checkTenantExists(services, caller.tenant);
        await writeOut(out, await exportAudit(services, caller, query));
      });
    });
}

async function keptIn(services: Services, file: string | undefined): Promise<SignedHead[]> {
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
  if (kept.length === 0) throw new SetupError(`${file} holds no checkpoint.`);
  return kept;
}

function describe({ tenant, agedOut, verified, fault, head }: ChainReport): string {
  if (fault !== null) return `${tenant}: BROKEN. ${fault}`;
  return `${tenant}: ${verified} entries verified${agedOut > 0 ? ` after ${agedOut} that have aged out` : ''}, ending in ${head}`;
}
