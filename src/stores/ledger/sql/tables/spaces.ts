import { sql, type Selectable, type SqlBool } from 'kysely';
import type { User } from '../../../../domain/access.js';
import type { Blind, SpaceId } from '../../../../domain/brands.js';
import { pagesOf } from '../../../../domain/paging.js';
import { groupBy } from '../../../../platform/lists.js';
import { COUNT, inSlices, type SqlDatabase } from '../../../sql/database.js';
import { prepared } from '../../../sql/prepared.js';
import type { Space, SpaceTable } from '../../port.js';
import { IS_ABOUT_A_USER, SPACE_IS_HELD } from '../conditions.js';
import { FENCE, type LedgerDb, type LedgerSchema } from '../schema.js';
import { appendAudit } from './audit.js';
import { insertCase } from './cases.js';
import { lockUser } from './suppressions.js';
import { queueForJournal } from './unjournaled.js';

const SPACES_PER_PAGE = 500;

type SpaceRow = Selectable<LedgerSchema['spaces']>;

/** The first condition must match the partial index's. A fenced space can be read only under a hold. */
const IS_UNINDEXED = sql<SqlBool>`indexed_version < vault_version and (fenced = 0 or held = 1)`;

const ofUser = prepared((db: LedgerDb, { tenant, lookup }: User) =>
  db.selectFrom('spaces').selectAll().where('tenant', '=', tenant).where('lookup', '=', lookup),
);
const byId = prepared((db: LedgerDb, { id }: { id: SpaceId }) =>
  db.selectFrom('spaces').selectAll().where('id', '=', id),
);

export function spaceTable({ db, bulk, skippingLocked }: SqlDatabase<LedgerSchema>): SpaceTable {
  const spaces = db.selectFrom('spaces').selectAll();
  return {
    find: async (user) => toSpace((await ofUser(db, user)).rows[0]),
    get: async (id) => toSpace((await byId(db, { id })).rows[0]),

    create: (id, of, sealedUserId) =>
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
            segments_due: 0,
            user_id: sealedUserId ?? null,
          })
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirst();
        return numInsertedOrUpdatedRows === 1n;
      }),

    async keepUserId(id, sealedUserId) {
      await db
        .updateTable('spaces')
        .set((eb) => ({
          user_id: sealedUserId,
          version: eb('version', '+', 1),
          vault_version: eb('version', '+', 1),
        }))
        .where('id', '=', id)
        .where('user_id', 'is', null)
        .execute();
    },

    restrict: (event, also) =>
      db.transaction().execute(async (tx) => {
        const update = tx.updateTable('spaces').where('id', '=', event.space);
        // The new version forces a write that has already passed its check to check again.
        const before = await update
          .set((eb) => ({ version: eb('version', '+', 1) }))
          .returning(['restricted_at', 'restriction_order'])
          .executeTakeFirst();
        if (!before) return false;
        // The order is at least the time, because a restored ledger does not know the numbers issued after its backup.
        const order = event.order ?? Math.max(before.restriction_order + 1, event.at);
        if (order <= before.restriction_order) return true;
        const since = event.lifted ? null : (before.restricted_at ?? event.at);
        await update.set({ restricted_at: since, restriction_order: order }).execute();
        if (event.order === undefined) await queueForJournal(tx, { ...event, order });
        if (also.case) await insertCase(tx, { case: also.case, parts: [] });
        await queueForJournal(tx, also.journal);
        await appendAudit(tx, [also.audit]);
        return true;
      }),

    async users(tenant, { only, after, limit }) {
      let users = spaces.where('tenant', '=', tenant).where('team', 'is', null);
      if (only === 'held') users = users.where('held', '=', 1);
      if (only === 'restricted') users = users.where('restricted_at', 'is not', null);
      const rows = await users
        .where('lookup', '>', after as Blind)
        .orderBy('lookup')
        .limit(limit)
        .execute();
      return rows.flatMap((row) => toSpace(row) ?? []);
    },

    async unindexed(tenant, afterId, limit) {
      const due = spaces.where('tenant', '=', tenant).where(IS_UNINDEXED);
      const rows = await due
        .where('id', '>', afterId as SpaceId)
        .orderBy('id')
        .limit(limit)
        .execute();
      return rows.flatMap((row) => toSpace(row) ?? []);
    },

    async countUnindexed(tenant) {
      const due = db.selectFrom('spaces').select(['tenant', COUNT]).where(IS_UNINDEXED).groupBy('tenant');
      const rows = await (tenant === undefined ? due : due.where('tenant', '=', tenant)).execute();
      return new Map(rows.map((row) => [row.tenant, row.count]));
    },

    markIndexed: (indexed) =>
      db.transaction().execute(async (tx) => {
        for (const [version, same] of groupBy(indexed, (entry) => entry.version)) {
          await inSlices(
            same.map(({ space }) => space),
            (ids) => {
              // Waiting for a writer's rows could deadlock. A space that is skipped is indexed once more.
              const free = tx
                .selectFrom('spaces')
                .select('id')
                .where('id', 'in', ids)
                .modifyEnd(skippingLocked);
              return tx.updateTable('spaces').set({ indexed_version: version }).where('id', 'in', free);
            },
          );
        }
      }),

    async markAllUnindexed() {
      await bulk.updateTable('spaces').set({ indexed_version: -1 }).execute();
    },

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
        .where('restricted_at', 'is', null)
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
      const pages = pagesOf<SpaceRow>((last) =>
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

function toSpace(row: SpaceRow | undefined): Space | null {
  if (!row) return null;
  const { id, tenant, lookup, team, fenced, held, version, vault_version } = row;
  return {
    id,
    tenant,
    lookup,
    team,
    fenced: fenced !== FENCE.open,
    held: held === 1,
    restrictedAt: row.restricted_at,
    sealedUserId: row.user_id,
    version,
    vaultVersion: vault_version,
  };
}
