import type { Command } from 'commander';
import { systemCaller, userFor } from '../../auth/permissions.js';
import { CallerId, Name } from '../../contract/common.js';
import { parse } from '../../contract/parse.js';
import { DEFAULT_TENANT } from '../../domain/access.js';
import { checkTenantExists } from '../../forget/erasure/erase-tenant.js';
import { exportUser } from '../../people/export.js';
import { subcommand, writeOut } from '../output.js';
import { withApp } from '../with-app.js';

export function exportCommand(program: Command): void {
  subcommand(
    program,
    'export <userId>',
    'write all that is held on a user, unmasked, as JSON lines',
    'memveil export u-42 --out u-42.jsonl',
  )
    .option('--tenant <name>', "the user's tenant", DEFAULT_TENANT)
    .option('--out <file>', 'in place of standard output; only you can read it')
    .action(async (userId: string, { tenant, out }: { tenant: string; out?: string }) => {
      const caller = systemCaller('cli', parse(Name, tenant, '--tenant'));
      await withApp('existing', async ({ services }) => {
        await checkTenantExists(services, caller.tenant);
        const user = await userFor(services.tenants, caller, parse(CallerId, userId, 'userId'));
        if (!(await services.stores.ledger.spaces.find(user)))
          console.error('This user is not known, so the export holds nothing.');
        await writeOut(out, await exportUser(services, caller, userId));
      });
    });
}
