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

/** A team's name may itself contain a colon. */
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
    'create an API key',
    'memveil keys create --agent support --scopes memory:read,memory:write',
  )
    .requiredOption('--agent <name>', 'the agent that will use the key')
    .requiredOption('--scopes <list>', `any of ${SCOPES.join(', ')}`)
    .option('--tenant <name>', "the key's tenant", DEFAULT_TENANT)
    .option('--user <userId>', 'limit the key to this user')
    .option(
      '--teams <list>',
      `the key's right in each team (${TEAM_RIGHTS.join(', ')}), such as desk:write,policies:read`,
    )
    .option('--layers <list>', `let the key write only these, out of ${LAYERS.join(', ')}`)
    .option('--expires <time>', 'when the key expires, such as 2027-06-30')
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

  subcommand(keys, 'list', "list a tenant's API keys", 'memveil keys list --tenant acme')
    .option('--tenant <name>', 'the tenant', DEFAULT_TENANT)
    .action(async (options: OutputOptions & { tenant: string }) => {
      const items = await withApp('existing', ({ services }) => listKeys(services, operator, options.tenant));
      print(options, { items }, items.map(lineOf).join('\n') || 'This tenant has no keys.');
    });

  subcommand(keys, 'revoke <id>', 'revoke an API key', 'memveil keys revoke 6f1c0a52-…').action(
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
