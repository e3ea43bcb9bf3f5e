import { sql, type SqlBool } from 'kysely';
import type { SpaceId } from '../../../../domain/brands.js';
import { addUp, type CaseKind, type Tally, type TenantPlan } from '../../../../domain/cases.js';
import { LIMITS } from '../../../../domain/limits.js';
import { PREVIEW_LIFETIME } from '../../../../domain/retention.js';
import { inSlices, lock } from '../../../sql/database.js';
import type { Case, CasePart, CaseTable, NewCase, Removal } from '../../port.js';
import type { LedgerDb, LedgerSchema } from '../schema.js';
import { appendAudit } from './audit.js';
import { insertRequest } from './requests.js';
import { queueForJournal } from './unjournaled.js';
import { queueWebhooks } from './webhooks.js';

const IS_FREE = sql<SqlBool>`not exists (
  select 1 from spaces
  where spaces.id = case_parts.waits_for
    and case when case_parts.waits_while = 'held' then spaces.held = 1 else spaces.restricted_at is not null end
)`;

export function caseTable(db: LedgerDb, bulk: LedgerDb): CaseTable {
  const cases = db.selectFrom('cases').selectAll();
  const partsOf = (id: string) => db.selectFrom('case_parts').selectAll().where('case_id', '=', id).limit(1);
  const updatePart = (tx: LedgerDb, id: string, space: SpaceId) =>
    tx.updateTable('case_parts').where('case_id', '=', id).where('space', '=', space);

  return {
    begin: (opened, { audit, journal, request }) =>
      (opened.case.plan ? bulk : db).transaction().execute(async (tx) => {
        if (opened.case.plan) await lockTenant(tx, opened.case.tenant);
        if (!(await insertCase(tx, opened))) return;
        if (request) await insertRequest(tx, null, request);
        await queueForJournal(tx, journal);
        await appendAudit(tx, audit);
      }),

    get: async (id) => (await cases.where('id', '=', id).execute()).map(toCase)[0] ?? null,

    async list(tenant, { after, open, limit }) {
      const isWanted = sql<SqlBool>`tenant = ${tenant}
        ${after ? sql`and (requested_at, id) < (${after.requestedAt}, ${after.id})` : sql``}
        ${open ? sql`and completed_at is null` : sql``}`;
      const shared = ['id', 'requested_at', 'completed_at', 'request'] as const;
      const erasures = db
        .selectFrom('erasures')
        .select([
          ...shared,
          sql<CaseKind>`'erasure'`.as('kind'),
          sql<SpaceId | null>`coalesce(space, follows)`.as('space'),
        ])
        .where('parent', 'is', null);
      const others = db
        .selectFrom('cases')
        .select([...shared, sql<CaseKind>`kind`.as('kind'), 'space'])
        .where('preview', '=', 0);
      const rows = await erasures
        .where(isWanted)
        .unionAll(others.where(isWanted))
        .orderBy('requested_at', 'desc')
        .orderBy('id', 'desc')
        .limit(limit)
        .execute();
      return rows.map(({ requested_at, completed_at, ...row }) => ({
        ...row,
        requestedAt: requested_at,
        completedAt: completed_at,
      }));
    },

    async open(afterId, limit) {
      const open = cases.where('completed_at', 'is', null).where('id', '>', afterId);
      return (await open.orderBy('id').limit(limit).execute()).map(toCase);
    },

    async nextPart(id, afterSpace) {
      const later = partsOf(id).where('space', '>', afterSpace as SpaceId);
      return (await later.where(IS_FREE).orderBy('space').execute()).map(toPart)[0] ?? null;
    },

    part: async (id, space) =>
      (await partsOf(id).where('space', '=', space).execute()).map(toPart)[0] ?? null,

    unhiddenIn: (space) => unhiddenIn(db, space),

    async dropEmptyPart(id, space) {
      const part = db.deleteFrom('case_parts').where('case_id', '=', id).where('space', '=', space);
      await part.where('targets', 'is', null).execute();
    },

    noteTargets: (id, space, { targets, tally, ids }) =>
      db.transaction().execute(async (tx) => {
        const { numUpdatedRows } = await updatePart(tx, id, space)
          .set({ targets: JSON.stringify(targets) })
          .where('targets', 'is', null)
          .executeTakeFirst();
        if (numUpdatedRows === 1n) await addToCase(tx, id, tally, ids);
      }),

    async markHidden(id, space) {
      await updatePart(db, id, space).set({ hidden: 1, waits_for: null }).execute();
    },

    async waitFor(id, space, blocker, state) {
      await updatePart(db, id, space).set({ waits_for: blocker, waits_while: state }).execute();
    },

    finishPart: (id, space, tally) =>
      db.transaction().execute(async (tx) => {
        const part = tx.deleteFrom('case_parts').where('case_id', '=', id).where('space', '=', space);
        const { numDeletedRows } = await part.executeTakeFirst();
        if (numDeletedRows === 1n && Object.keys(tally).length > 0) await addToCase(tx, id, tally, []);
      }),

    async waitingFor(id) {
      if (await partsOf(id).where(IS_FREE).executeTakeFirst()) return 'pending';
      return (await partsOf(id).executeTakeFirst()) ? 'held' : null;
    },

    async blockers(id, limit) {
      const waiting = db
        .selectFrom('case_parts')
        .where('case_id', '=', id)
        .where(sql<SqlBool>`not ${IS_FREE}`);
      return (await waiting.select('waits_for').distinct().limit(limit).execute()).flatMap(
        (row) => row.waits_for ?? [],
      );
    },

    complete: (id, { at, receipt, audit, webhooks, journal }) =>
      db.transaction().execute(async (tx) => {
        const { numUpdatedRows } = await tx
          .updateTable('cases')
          .set({ completed_at: at, receipt })
          .where('id', '=', id)
          .where('completed_at', 'is', null)
          .executeTakeFirst();
        if (numUpdatedRows === 0n) return;
        await queueWebhooks(tx, webhooks);
        await queueForJournal(tx, journal);
        await appendAudit(tx, audit);
      }),

    async removeExpired(now) {
      await db
        .deleteFrom('cases')
        .where(sql<SqlBool>`preview = 1`)
        .where('completed_at', '<=', now - PREVIEW_LIFETIME)
        .execute();
    },

    async expiries(tenant) {
      const rows = await db.selectFrom('expiries').selectAll().where('tenant', '=', tenant).execute();
      return new Map(rows.map(({ month, count }) => [month, count]));
    },
  };
}

/** Keeps a merge from moving records past a deletion that is just listing the tenant's spaces. */
export function lockTenant(tx: LedgerDb, tenant: string): Promise<void> {
  return lock(tx, `spaces of ${tenant}`);
}

export async function unhiddenIn(db: LedgerDb, space: SpaceId): Promise<Case[]> {
  const parts = db
    .selectFrom('case_parts')
    .select('case_id')
    .where('space', '=', space)
    .where('hidden', '=', 0);
  const rows = await db
    .selectFrom('cases')
    .selectAll()
    .where('id', 'in', parts)
    .where('preview', '=', 0)
    .execute();
  return rows.map(toCase);
}

/** Returns false and adds nothing if the id exists. */
export async function insertCase(tx: LedgerDb, { case: opened, parts }: NewCase): Promise<boolean> {
  const { preview, requestedAt, completedAt, plan, tally, ids, ...fields } = opened;
  const inserted = await tx
    .insertInto('cases')
    .values({
      ...fields,
      preview: Number(preview),
      requested_at: requestedAt,
      completed_at: completedAt,
      plan: plan && JSON.stringify(plan),
      tally: JSON.stringify(tally),
      ids: JSON.stringify(ids),
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!inserted) return false;

  if (parts === 'all') {
    await sql`
      insert into case_parts (case_id, space, value_ids, hidden)
      select ${opened.id}, id, '[]', 0 from spaces where tenant = ${opened.tenant}
    `.execute(tx);
    return true;
  }
  await inSlices(parts, (slice) =>
    tx.insertInto('case_parts').values(
      slice.map(({ space, valueIds, targets, hidden }) => ({
        case_id: opened.id,
        space,
        value_ids: JSON.stringify(valueIds),
        targets: targets && JSON.stringify(targets),
        hidden: Number(hidden),
      })),
    ),
  );
  return true;
}

async function addToCase(tx: LedgerDb, id: string, tally: Tally, ids: readonly string[]): Promise<void> {
  await lock(tx, `case ${id}`);
  const before = await tx
    .selectFrom('cases')
    .select(['tally', 'ids'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  await tx
    .updateTable('cases')
    .set({
      tally: JSON.stringify(addUp(JSON.parse(before.tally) as Tally, tally)),
      ids: JSON.stringify([...(JSON.parse(before.ids) as string[]), ...ids].slice(0, LIMITS.pageSize)),
    })
    .where('id', '=', id)
    .execute();
}

function toCase({
  preview,
  requested_at,
  completed_at,
  plan,
  tally,
  ids,
  ...row
}: LedgerSchema['cases']): Case {
  return {
    ...row,
    preview: preview === 1,
    requestedAt: requested_at,
    completedAt: completed_at,
    plan: plan === null ? null : (JSON.parse(plan) as TenantPlan),
    tally: JSON.parse(tally) as Tally,
    ids: JSON.parse(ids) as string[],
  };
}

function toPart({ space, value_ids, targets, hidden }: LedgerSchema['case_parts']): CasePart {
  return {
    space,
    valueIds: JSON.parse(value_ids) as string[],
    targets: targets === null ? null : (JSON.parse(targets) as Removal[]),
    hidden: hidden === 1,
  };
}
