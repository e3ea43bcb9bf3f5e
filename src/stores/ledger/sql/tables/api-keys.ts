import { prepared } from '../../../sql/prepared.js';
import type { ApiKey, ApiKeyTable } from '../../port.js';
import type { LedgerDb, LedgerSchema } from '../schema.js';
import { appendAudit } from './audit.js';
import { queueForJournal } from './unjournaled.js';

const byHash = prepared((db: LedgerDb, { hash }: { hash: string }) =>
  db.selectFrom('api_keys').selectAll().where('hash', '=', hash),
);

export function apiKeyTable(db: LedgerDb): ApiKeyTable {
  async function where(column: 'id' | 'tenant', value: string): Promise<ApiKey[]> {
    const rows = await db.selectFrom('api_keys').selectAll().where(column, '=', value).execute();
    return rows.map(toApiKey).toSorted((a, b) => a.createdAt - b.createdAt);
  }

  return {
    add: ({ id, hash, tenant, agent, scopes, teams, layers, user, root, createdAt, expiresAt }, audit) =>
      db.transaction().execute(async (tx) => {
        const lists = {
          scopes: JSON.stringify(scopes),
          teams: JSON.stringify(teams),
          layers: JSON.stringify(layers),
        };
        await tx
          .insertInto('api_keys')
          .values({
            id,
            hash,
            tenant,
            agent,
            ...lists,
            lookup: user,
            root: Number(root),
            created_at: createdAt,
            expires_at: expiresAt,
          })
          .execute();
        await appendAudit(tx, [audit]);
      }),

    byHash: async (hash) => (await byHash(db, { hash })).rows.map(toApiKey)[0] ?? null,
    get: async (id) => (await where('id', id))[0] ?? null,
    list: (tenant) => where('tenant', tenant),

    async noteUse(id, at) {
      await db.updateTable('api_keys').set({ last_used_at: at }).where('id', '=', id).execute();
    },

    remove: (id, { audit, journal }) =>
      db.transaction().execute(async (tx) => {
        const { numDeletedRows } = await tx.deleteFrom('api_keys').where('id', '=', id).executeTakeFirst();
        if (numDeletedRows === 0n) return;
        await queueForJournal(tx, journal);
        await appendAudit(tx, [audit]);
      }),
  };
}

function toApiKey({
  scopes,
  teams,
  layers,
  lookup,
  root,
  created_at,
  expires_at,
  last_used_at,
  ...row
}: LedgerSchema['api_keys']): ApiKey {
  return {
    ...row,
    scopes: JSON.parse(scopes) as ApiKey['scopes'],
    teams: JSON.parse(teams) as ApiKey['teams'],
    layers: JSON.parse(layers) as ApiKey['layers'],
    user: lookup,
    root: root === 1,
    createdAt: created_at,
    expiresAt: expires_at,
    lastUsedAt: last_used_at,
  };
}
