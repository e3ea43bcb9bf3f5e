import type { Command } from 'commander';
import { userFor } from '../../auth/permissions.js';
import { CallerId } from '../../contract/common.js';
import { parse } from '../../contract/parse.js';
import { DEFAULT_TENANT } from '../../domain/access.js';
import { exportUser } from '../../people/export.js';
import { subcommand, writeOut } from '../output.js';
import { withTenant } from '../with-app.js';

export function exportCommand(program: Command): void {
  subcommand(
    program,
    'export <userId>',
    'export everything stored about a user, unmasked, as JSON lines',
    'memveil export u-42 --out u-42.jsonl',
  )
    .option('--tenant <name>', "the user's tenant", DEFAULT_TENANT)
    .option('--out <file>', 'write to this file, which only you can read, instead of standard output')
    .action(async (userId: string, { tenant, out }: { tenant: string; out?: string }) => {
      await withTenant(tenant, async (services, caller) => {
        const user = await userFor(services.tenants, caller, parse(CallerId, userId, 'userId'));
        if (!(await services.stores.ledger.spaces.find(user)))
          console.error('This user is not known, so the export has no records.');
        await writeOut(out, await exportUser(services, caller, userId));
      });
    });
}
