import { sql, type Expression, type SqlBool } from 'kysely';
import type { SpaceId } from '../../../../domain/brands.js';
import type { Instant } from '../../../../platform/time.js';
import { COUNT, countOf, lock } from '../../../sql/database.js';
import type { Erasure, ErasureTable, NewErasure, WithErasure } from '../../port.js';
import { IS_ABOUT_A_USER, SPACE_IS_HELD } from '../conditions.js';
import { FENCE, type LedgerDb, type LedgerSchema } from '../schema.js';
import { appendAudit } from './audit.js';
import { insertRequest } from './requests.js';
import { queueForJournal } from './unjournaled.js';
import { queueWebhooks } from './webhooks.js';

const IS_HELD = sql<SqlBool>`exists (
  select 1 from spaces where spaces.id = coalesce(erasures.space, erasures.follows) and ${SPACE_IS_HELD}
)`;

/** What a space holds beside its records and values. A receipt counts these rows as links. */
const SIDE_TABLES = ['links', 'outbox', 'sessions', 'segments'] as const;

export function erasureTable(db: LedgerDb, bulk: LedgerDb): ErasureTable {
  const erasures = db.selectFrom('erasures').selectAll();
  const rowsIn = (table: 'records' | 'vault' | (typeof SIDE_TABLES)[number], space: SpaceId) =>
    countOf(bulk.selectFrom(table).select(COUNT).where('space', '=', space));

  return {
    begin: (erasure, also) =>
      (erasure.scope === 'tenant' ? bulk : db).transaction().execute(async (tx) => {
        await insertErasure(tx, erasure, also);
        await appendAudit(tx, [also.audit]);
        const row = tx.selectFrom('erasures').selectAll().where('id', '=', erasure.id);
        return toErasure(await row.executeTakeFirstOrThrow());
      }),

    get: async (id) => (await erasures.where('id', '=', id).execute()).map(toErasure)[0] ?? null,

    ofSpace: async (space) => (await erasures.where('space', '=', space).execute()).map(toErasure)[0] ?? null,

    following: async (space) =>
      (await erasures.where('follows', '=', space).where('completed_at', 'is', null).execute()).map(
        toErasure,
      ),

    async list(tenant, { open, after, limit }) {
      const [beyond, direction] = open ? (['>', 'asc'] as const) : (['<', 'desc'] as const);
      let asked = erasures
        .where('tenant', '=', tenant)
        .where('parent', 'is', null)
        .where('completed_at', open ? 'is' : 'is not', null);
      if (after)
        asked = asked.where(
          sql<SqlBool>`(requested_at, id) ${sql.raw(beyond)} (${after.requestedAt}, ${after.id})`,
        );
      return (
        await asked.orderBy('requested_at', direction).orderBy('id', direction).limit(limit).execute()
      ).map(toErasure);
    },

    async open(scope, after, limit) {
      const open = erasures
        .where('completed_at', 'is', null)
        .where('scope', '=', scope)
        .where(sql<SqlBool>`not ${IS_HELD}`);
      return (await open.where('id', '>', after).orderBy('id').limit(limit).execute()).map(toErasure);
    },

    async partsOf(parent, after, limit) {
      const parts = erasures.where('parent', '=', parent).where('id', '>', after);
      return (await parts.orderBy('id').limit(limit).execute()).map(toErasure);
    },

    async waitingFor({ id, tenant, scope, requestedAt }) {
      const open = db.selectFrom('erasures').select('id').where('completed_at', 'is', null).limit(1);
      const users =
        scope !== 'tenant'
          ? open.where('id', '=', id)
          : open
              .where('tenant', '=', tenant)
              .where('requested_at', '<=', requestedAt)
              .where('scope', '<>', 'tenant');
      if (await users.where(sql<SqlBool>`not ${IS_HELD}`).executeTakeFirst()) return 'pending';
      return (await users.executeTakeFirst()) ? 'held' : null;
    },

    async backlog() {
      const open = db.selectFrom('erasures').where('completed_at', 'is', null);
      const tenantsWithHolds = open.select('tenant').where(IS_HELD);
      const held = sql<SqlBool>`(${IS_HELD} or (scope = 'tenant' and tenant in ${tenantsWithHolds}))`;
      const totals = open.select((eb) => [COUNT, eb.fn.min<number | null>('requested_at').as('since')]);
      return {
        pending: await totals.where(sql<SqlBool>`not ${held}`).executeTakeFirstOrThrow(),
        held: await totals.where(held).executeTakeFirstOrThrow(),
      };
    },

    noteFound: (id, store, count) =>
      db.transaction().execute(async (tx) => {
        await lock(tx, `erasure ${id}`);
        const row = await tx
          .selectFrom('erasures')
          .selectAll()
          .where('id', '=', id)
          .executeTakeFirstOrThrow();
        const found = { [store]: count, ...toErasure(row).found };
        await tx
          .updateTable('erasures')
          .set({ found: JSON.stringify(found) })
          .where('id', '=', id)
          .execute();
        return found;
      }),

    async vectorIds(space) {
      const idsIn = (table: 'records' | 'tombstones') =>
        bulk.selectFrom(table).select('vector_ids').where('space', '=', space);
      const rows = await idsIn('records').unionAll(idsIn('tombstones')).execute();
      return rows.flatMap((row) => JSON.parse(row.vector_ids) as string[]);
    },

    async count(space) {
      const counts = {
        records: await rowsIn('records', space),
        values: await rowsIn('vault', space),
        links: 0,
      };
      for (const table of SIDE_TABLES) counts.links += await rowsIn(table, space);
      return counts;
    },

    purge: (space, recheckAt) =>
      bulk.transaction().execute(async (tx) => {
        await lock(tx, `purge ${space}`);
        await sql`
          insert into tombstones (space, id, version, vector_ids, due_at)
          select space, id, version, vector_ids, ${recheckAt} from records where space = ${space}
        `.execute(tx);
        for (const table of ['records', 'vault', ...SIDE_TABLES, 'sent_values'] as const) {
          await tx.deleteFrom(table).where('space', '=', space).execute();
        }
        await tx.updateTable('requests').set({ fingerprint: null }).where('space', '=', space).execute();
      }),

    purgeOwned: (team, owner, recheckAt) =>
      bulk.transaction().execute(async (tx) => {
        await lock(tx, `purge ${team}`);
        // The new version makes every process drop these records from its in-memory copy of the team.
        const space = await tx
          .updateTable('spaces')
          .set((eb) => ({ version: eb('version', '+', 1) }))
          .where('id', '=', team)
          .returning('version')
          .executeTakeFirst();
        const isOwned = sql<SqlBool>`records.owner = ${owner} and records.space = ${team} and ${IS_ABOUT_A_USER}`;
        await sql`
          insert into tombstones (space, id, version, vector_ids, due_at)
          select space, id, ${space?.version ?? 0}, vector_ids, ${recheckAt} from records where ${isOwned}
        `.execute(tx);
        const owned = tx.selectFrom('records').select('id').where(isOwned);
        for (const table of ['links', 'outbox'] as const)
          await tx.deleteFrom(table).where('space', '=', team).where('record', 'in', owned).execute();
        await tx.deleteFrom('records').where(isOwned).execute();
      }),

    complete: (id, at, receipt, audit, webhooks = []) =>
      db.transaction().execute(async (tx) => {
        const completed = await tx
          .updateTable('erasures')
          .set({ completed_at: at, receipt })
          .where('id', '=', id)
          .where('completed_at', 'is', null)
          .returning('space')
          .executeTakeFirst();
        if (!completed) return;
        if (completed.space !== null)
          await tx.deleteFrom('spaces').where('id', '=', completed.space).execute();
        await queueWebhooks(tx, webhooks);
        await appendAudit(tx, [audit]);
      }),
  };
}

/** Records an erasure and fences its spaces. The caller appends the audit entry. */
export async function insertErasure(
  tx: LedgerDb,
  { requestedAt, ...order }: NewErasure,
  also: WithErasure,
): Promise<void> {
  const { id, tenant, scope, space, request } = order;
  async function insert(fields: { space?: null; follows?: SpaceId | null }): Promise<boolean> {
    const { numInsertedOrUpdatedRows } = await tx
      .insertInto('erasures')
      .values({ ...order, ...fields, requested_at: requestedAt, found: '{}' })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst();
    return numInsertedOrUpdatedRows === 1n;
  }

  if (space !== null) await fence(tx, sql`spaces.id = ${space}`, also.closeSessionsUntil);
  // A space has only one erasure. If the first insert fails for that reason, the second records a follower.
  const isNew = (await insert({})) || (await insert({ space: null, follows: space }));
  if (scope === 'tenant' && isNew) {
    await fence(tx, sql`spaces.tenant = ${tenant}`, also.closeSessionsUntil);
    // Each part reuses its space's id, which is as random as an erasure's id.
    await sql`
      insert into erasures (id, tenant, scope, parent, space, requested_at, request, found)
      select id, tenant, case when team is null then 'user' else 'team' end, ${id}, id, ${requestedAt}, ${request}, '{}'
      from spaces
      where tenant = ${tenant} and fenced > 0
      on conflict do nothing
    `.execute(tx);
  }
  if (also.request) await insertRequest(tx, null, also.request);
  await queueForJournal(tx, also.journal);
}

/** Fences the spaces that meet a condition, and closes their sessions. */
async function fence(
  tx: LedgerDb,
  condition: Expression<SqlBool>,
  closeSessionsUntil: Instant,
): Promise<void> {
  await tx
    .updateTable('spaces')
    .set({ fenced: FENCE.fenced })
    .where(condition)
    .where('fenced', '=', FENCE.open)
    .execute();
  // A user and a team can share a session, and PostgreSQL refuses to upsert a row twice in one statement.
  await sql`
    insert into bars (tenant, lookup, until, seq)
    select spaces.tenant, sessions.session, ${closeSessionsUntil}, 0
    from sessions join spaces on spaces.id = sessions.space
    where ${condition}
    group by spaces.tenant, sessions.session
    on conflict (tenant, lookup) do update set until = excluded.until
  `.execute(tx);
}

function toErasure({ requested_at, completed_at, found, ...row }: LedgerSchema['erasures']): Erasure {
  return {
    ...row,
    requestedAt: requested_at,
    completedAt: completed_at,
    found: JSON.parse(found) as Erasure['found'],
  };
}
