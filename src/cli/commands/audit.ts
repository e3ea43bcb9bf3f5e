import type { Command } from 'commander';
import { verifyChains, type ChainReport } from '../../audit/verify.js';
import { EXIT, print, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

export function auditCommand(program: Command): void {
  const audit = program.command('audit').description('work with the audit trail');
  subcommand(audit, 'verify', "check every tenant's hash chain", 'memveil audit verify').action(
    async (options: OutputOptions) => {
      const chains = await withApp('existing', ({ parts }) => verifyChains(parts.stores.ledger.audit));
      print(options, { chains }, chains.map(describe).join('\n') || 'The audit trail is empty.');
      if (chains.some(({ brokenAt }) => brokenAt !== null)) process.exitCode = EXIT.failed;
    },
  );
}

function describe({ tenant, verified, brokenAt, head }: ChainReport): string {
  return brokenAt === null
    ? `${tenant}: ${verified} entries verified, ending in ${head}`
    : `${tenant}: BROKEN. Entry ${brokenAt} was changed, removed or moved.`;
}
