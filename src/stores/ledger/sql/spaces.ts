import type { Space, SpaceTable } from '../port.js';
import { lockUser } from './bars.js';
import type { LedgerDb, LedgerSchema } from './schema.js';

export function spaceTable(db: LedgerDb): SpaceTable {
  const spaces = db.selectFrom('spaces').selectAll();
  return {
    find: async ({ tenant, lookup }) =>
      toSpace(await spaces.where('tenant', '=', tenant).where('lookup', '=', lookup).executeTakeFirst()),

    get: async (id) => toSpace(await spaces.where('id', '=', id).executeTakeFirst()),

    create: (id, { tenant, lookup }) =>
      db.transaction().execute(async (tx) => {
        await lockUser(tx, lookup);
        const bar = tx
          .selectFrom('bars')
          .select('until')
          .where('tenant', '=', tenant)
          .where('lookup', '=', lookup);
        if ((await bar.executeTakeFirst())?.until === null) return false;
        const { numInsertedOrUpdatedRows } = await tx
          .insertInto('spaces')
          .values({ id, tenant, lookup, fenced: 0, version: 0, vault_version: 0 })
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirst();
        return numInsertedOrUpdatedRows === 1n;
      }),

    async tenantOf(id) {
      const erased = db.selectFrom('erasures').select('tenant').where('space', '=', id);
      const open = db.selectFrom('spaces').select('tenant').where('id', '=', id);
      return (await open.unionAll(erased).executeTakeFirstOrThrow()).tenant;
    },

    anyIn: async (tenant) => (await spaces.where('tenant', '=', tenant).limit(1).execute()).length > 0,
  };
}

function toSpace(row: LedgerSchema['spaces'] | undefined): Space | null {
  if (!row) return null;
  const { id, tenant, fenced, version, vault_version } = row;
  return { id, tenant, fenced: fenced === 1, version, vaultVersion: vault_version };
}
