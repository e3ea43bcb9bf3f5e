import { sql } from 'kysely';
import type { SpaceId } from '../../../domain/brands.js';
import type { Instant } from '../../../domain/time.js';
import { COUNT, countOf, lock } from '../../sql/database.js';
import type { Erasure, ErasureTable } from '../port.js';
import { appendAudit } from './audit.js';
import { insertRequest } from './requests.js';
import type { LedgerDb, LedgerSchema } from './schema.js';

export function erasureTable(db: LedgerDb, bulk: LedgerDb): ErasureTable {
  const erasures = db.selectFrom('erasures').selectAll();
  const rowsIn = (table: 'records' | 'vault' | 'links' | 'outbox' | 'sessions', space: SpaceId) =>
    countOf(bulk.selectFrom(table).select(COUNT).where('space', '=', space));

  return {
    begin: (erasure, also) =>
      db.transaction().execute(async (tx) => {
        const { id, tenant, space, requestedAt, request } = erasure;
        if (space !== null) await fence(tx, space, also.barSessionsUntil);
        await tx
          .insertInto('erasures')
          .values({ id, tenant, space, requested_at: requestedAt, request, found: '{}' })
          .onConflict((conflict) => conflict.doNothing())
          .execute();
        const standing = await tx
          .selectFrom('erasures')
          .selectAll()
          .where(space === null ? 'id' : 'space', '=', space ?? id)
          .executeTakeFirstOrThrow();
        if (also.request) await insertRequest(tx, null, { ...also.request, ids: [standing.id] });
        await appendAudit(tx, [{ ...also.audit, ids: [standing.id] }]);
        return toErasure(standing);
      }),

    async get(tenant, id) {
      const row = await erasures.where('tenant', '=', tenant).where('id', '=', id).executeTakeFirst();
      return row ? toErasure(row) : null;
    },

    async open(limit) {
      const rows = await erasures
        .where('completed_at', 'is', null)
        .orderBy('requested_at')
        .limit(limit)
        .execute();
      return rows.map(toErasure);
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

    count: async (space) => ({
      records: await rowsIn('records', space),
      values: await rowsIn('vault', space),
      links:
        (await rowsIn('links', space)) + (await rowsIn('outbox', space)) + (await rowsIn('sessions', space)),
    }),

    purge: (space, recheckAt) =>
      bulk.transaction().execute(async (tx) => {
        await lock(tx, `purge ${space}`);
        await sql`
          insert into tombstones (space, id, version, vector_ids, due_at)
          select space, id, version, vector_ids, ${recheckAt} from records where space = ${space}
        `.execute(tx);
        for (const table of ['records', 'vault', 'links', 'outbox', 'sessions'] as const) {
          await tx.deleteFrom(table).where('space', '=', space).execute();
        }
        await tx.updateTable('requests').set({ fingerprint: null }).where('space', '=', space).execute();
      }),

    complete: (id, at, receipt, audit) =>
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
        await appendAudit(tx, [audit]);
      }),
  };
}

async function fence(tx: LedgerDb, space: SpaceId, barSessionsUntil: Instant): Promise<void> {
  await tx.updateTable('spaces').set({ fenced: 1 }).where('id', '=', space).execute();
  await sql`
    insert into bars (tenant, lookup, until, seq)
    select spaces.tenant, sessions.session, ${barSessionsUntil}, 0
    from sessions join spaces on spaces.id = sessions.space
    where sessions.space = ${space}
    on conflict (tenant, lookup) do update set until = excluded.until
  `.execute(tx);
}

function toErasure(row: LedgerSchema['erasures']): Erasure {
  const { id, tenant, space, request, receipt } = row;
  const found = JSON.parse(row.found) as Erasure['found'];
  return {
    id,
    tenant,
    space,
    request,
    receipt,
    found,
    requestedAt: row.requested_at,
    completedAt: row.completed_at,
  };
}
