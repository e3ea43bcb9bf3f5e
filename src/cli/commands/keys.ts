import type { Command } from 'commander';
import { createKey, listKeys, replaceRootKey, revokeKey } from '../../auth/api-keys.js';
import { systemCaller } from '../../auth/permissions.js';
import { CreateKeyRequest, type CreatedKey, type Key } from '../../contract/keys.js';
import { parse } from '../../contract/parse.js';
import { DEFAULT_TENANT, LAYERS, SCOPES, TEAM_RIGHTS } from '../../domain/access.js';
import { print, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

interface CreateOptions extends OutputOptions {
  agent: string;
  scopes: string;
  tenant: string;
  user?: string;
  teams?: string;
  layers?: string;
  expires?: string;
}

const itemsIn = (list: string): string[] => list.split(/\s*,\s*/);

/** A team's name may itself hold a colon. */
function rightsIn(list: string): Record<string, string | undefined> {
  return Object.fromEntries(
    itemsIn(list)
      .map((item) => item.split(/:(?=[^:]*$)/))
      .map(([team = '', right]) => [team, right]),
  );
}

export function keysCommand(program: Command): void {
  const keys = program.command('keys').description('manage API keys');
  const operator = systemCaller('cli', DEFAULT_TENANT);

  subcommand(
    keys,
    'create',
    'make a key',
    'memveil keys create --agent support --scopes memory:read,memory:write',
  )
    .requiredOption('--agent <name>', 'the agent that will use it')
    .requiredOption('--scopes <list>', `any of ${SCOPES.join(', ')}`)
    .option('--tenant <name>', 'its tenant', DEFAULT_TENANT)
    .option('--user <userId>', 'bind it to one user')
    .option('--teams <list>', `such as desk:write,policies:read; a right is one of ${TEAM_RIGHTS.join(', ')}`)
    .option('--layers <list>', `narrow what it may write to some of ${LAYERS.join(', ')}`)
    .option('--expires <time>', 'refuse it from then on, such as 2027-06-30')
    .action(async (options: CreateOptions) => {
      const { agent, tenant, user: userId, teams, layers } = options;
      const request = parse(
        CreateKeyRequest,
        {
          agent,
          tenant,
          userId,
          scopes: options.scopes.split(/[,\s]+/),
          teams: teams && rightsIn(teams),
          layers: layers && itemsIn(layers),
          expiresAt: options.expires,
        },
        'options',
      );
      printNew(options, await withApp('existing', ({ services }) => createKey(services, operator, request)));
    });

  subcommand(keys, 'list', "list a tenant's keys", 'memveil keys list --tenant acme')
    .option('--tenant <name>', 'the tenant', DEFAULT_TENANT)
    .action(async (options: OutputOptions & { tenant: string }) => {
      const items = await withApp('existing', ({ services }) => listKeys(services, operator, options.tenant));
      print(options, { items }, items.map(lineOf).join('\n') || 'This tenant has no keys.');
    });

  subcommand(keys, 'revoke <id>', 'revoke a key', 'memveil keys revoke 6f1c0a52-…').action(
    async (id: string, options: OutputOptions) => {
      await withApp('existing', ({ services }) => revokeKey(services, operator, id));
      print(options, { id, revoked: true }, `Key ${id} is revoked.`);
    },
  );

  subcommand(keys, 'reset-root', 'replace the generated root key', 'memveil keys reset-root').action(
    async (options: OutputOptions) => {
      printNew(options, await withApp('existing', ({ services }) => replaceRootKey(services)));
    },
  );
}

function lineOf({ id, agent, scopes, userBound, expiresAt, lastUsedAt }: Key): string {
  return [
    id,
    agent,
    scopes.join(','),
    ...(userBound ? ['(one user)'] : []),
    ...(expiresAt === null ? [] : [`expires ${expiresAt}`]),
    lastUsedAt === null ? 'no use recorded' : `last used ${lastUsedAt}`,
  ].join('  ');
}

function printNew(options: OutputOptions, created: CreatedKey): void {
  print(options, created, `Key ${created.id}, shown only this once:\n\n  ${created.key}\n`);
}
