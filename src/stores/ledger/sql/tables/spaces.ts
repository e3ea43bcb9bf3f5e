import { sql, type SqlBool } from 'kysely';
import type { User } from '../../../../domain/access.js';
import type { SpaceId } from '../../../../domain/brands.js';
import { pagesOf } from '../../../../domain/paging.js';
import { prepared } from '../../../sql/prepared.js';
import type { Space, SpaceTable } from '../../port.js';
import { IS_ABOUT_A_USER, SPACE_IS_HELD } from '../conditions.js';
import { FENCE, type LedgerDb, type LedgerSchema } from '../schema.js';
import { lockUser } from './suppressions.js';

const SPACES_PER_PAGE = 500;

const ofUser = prepared((db: LedgerDb, { tenant, lookup }: User) =>
  db.selectFrom('spaces').selectAll().where('tenant', '=', tenant).where('lookup', '=', lookup),
);
const byId = prepared((db: LedgerDb, { id }: { id: SpaceId }) =>
  db.selectFrom('spaces').selectAll().where('id', '=', id),
);

export function spaceTable(db: LedgerDb): SpaceTable {
  const spaces = db.selectFrom('spaces').selectAll();
  return {
    find: async (user) => toSpace((await ofUser(db, user)).rows[0]),
    get: async (id) => toSpace((await byId(db, { id })).rows[0]),

    create: (id, of) =>
      db.transaction().execute(async (tx) => {
        const { tenant, lookup } = of;
        const team = 'name' in of ? of.name : null;
        await lockUser(tx, lookup);
        const suppression = tx
          .selectFrom('bars')
          .select('until')
          .where('tenant', '=', tenant)
          .where('lookup', '=', lookup);
        if ((await suppression.executeTakeFirst())?.until === null) return false;
        const holds = tx
          .selectFrom('holds')
          .select('id')
          .where('tenant', '=', tenant)
          .where('lookup', '=', lookup);
        const held = (await holds.where('lifted_at', 'is', null).executeTakeFirst()) ? 1 : 0;
        const { numInsertedOrUpdatedRows } = await tx
          .insertInto('spaces')
          .values({
            id,
            tenant,
            lookup,
            team,
            fenced: FENCE.open,
            held,
            version: 0,
            vault_version: 0,
            episodes: 0,
          })
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirst();
        return numInsertedOrUpdatedRows === 1n;
      }),

    async teams(tenant) {
      const teams = db.selectFrom('spaces').select('team').where('tenant', '=', tenant);
      const rows = await teams.where('team', 'is not', null).where('fenced', '=', FENCE.open).execute();
      return rows.flatMap(({ team }) => team ?? []);
    },

    async teamsOf(owner) {
      const holding = db
        .selectFrom('records')
        .select('space')
        .where('owner', '=', owner)
        .where(IS_ABOUT_A_USER);
      const rows = await spaces.where('id', 'in', holding).orderBy('team').execute();
      return rows.flatMap((row) => toSpace(row) ?? []);
    },

    async unconsolidated(tenant, { count, since }, limit) {
      const rows = await spaces
        .where('tenant', '=', tenant)
        .where('episodes_since', 'is not', null)
        .where('fenced', '=', FENCE.open)
        .where((eb) => eb('episodes', '>=', count).or('episodes_since', '<=', since))
        .orderBy('episodes_since')
        .limit(limit)
        .execute();
      return rows.map(({ id }) => id);
    },

    async commitToErasure(id, { despiteHolds }) {
      const fenced = db
        .updateTable('spaces')
        .set({ fenced: FENCE.committed, held: 0 })
        .where('id', '=', id)
        .where('fenced', '=', FENCE.fenced);
      await (despiteHolds ? fenced : fenced.where(sql<SqlBool>`not ${SPACE_IS_HELD}`)).execute();
      const row = await spaces.where('id', '=', id).executeTakeFirst();
      return (row?.fenced ?? FENCE.committed) === FENCE.committed;
    },

    async *each(tenant) {
      const inTenant = spaces.where('tenant', '=', tenant).orderBy('lookup').limit(SPACES_PER_PAGE);
      const pages = pagesOf<LedgerSchema['spaces']>((last) =>
        (last ? inTenant.where('lookup', '>', last.lookup) : inTenant).execute(),
      );
      for await (const rows of pages) yield* rows.flatMap((row) => toSpace(row) ?? []);
    },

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
  const { id, tenant, lookup, team, fenced, held, version, vault_version } = row;
  return {
    id,
    tenant,
    lookup,
    team,
    fenced: fenced !== FENCE.open,
    held: held === 1,
    version,
    vaultVersion: vault_version,
  };
}
