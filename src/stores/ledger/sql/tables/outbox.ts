import { randomUUID } from 'node:crypto';
import { sql, type Expression, type SqlBool } from 'kysely';
import type { SpaceId } from '../../../../domain/brands.js';
import { INDEXES } from '../../../../domain/records.js';
import type { Instant } from '../../../../platform/time.js';
import { COUNT, countOf, inSlices, lock, type SqlDatabase } from '../../../sql/database.js';
import { prepared, preparedOver } from '../../../sql/prepared.js';
import type { Outbox } from '../../port.js';
import { inOpenSpace } from '../conditions.js';
import type { LedgerDb, LedgerSchema } from '../schema.js';

/** Selects, for each index, whether a job that matches `among` is late. */
function lateIndexes(db: LedgerDb, now: Instant, among: Expression<SqlBool>) {
  const late = db
    .selectFrom('outbox')
    .select('id')
    .where((eb) => eb('late', '=', 1).or('free_at', '<=', now))
    .where(among);
  return db.selectNoFrom((eb) =>
    INDEXES.map((index) => eb.exists(late.where('target', '=', index)).as(index)),
  );
}

const lateInSpace = prepared((db: LedgerDb, { space, now }: { space: SpaceId; now: Instant }) =>
  lateIndexes(db, now, sql<SqlBool>`space = ${space}`),
);
const remove = preparedOver((db: LedgerDb, _: object, ids: string[]) =>
  db.deleteFrom('outbox').where('id', 'in', ids),
);

export function outbox(database: SqlDatabase<LedgerSchema>): Outbox {
  const { db, bulk } = database;
  return {
    async claim(index, now, leaseUntil, limit) {
      const free = db
        .selectFrom('outbox')
        .select('id')
        .where('target', '=', index)
        .where('free_at', '<=', now)
        .where(inOpenSpace('outbox'))
        .orderBy('free_at')
        .limit(limit);
      // Nearly always there is nothing to do, and finding that out needs no lock.
      if (!(await free.executeTakeFirst())) return [];
      return db.transaction().execute(async (tx) => {
        // The lock keeps two workers from claiming the same jobs.
        await lock(tx, `outbox ${index}`);
        return tx
          .updateTable('outbox')
          .set({ free_at: leaseUntil, leased: 1, late: 1 })
          .where('id', 'in', free)
          .where('free_at', '<=', now)
          .returning(['id', 'space', 'record', 'target as index'])
          .execute();
      });
    },

    async renew(ids, leasedUntil, leaseUntil) {
      const renewed = await inSlices(ids, (slice) =>
        db
          .updateTable('outbox')
          .set({ free_at: leaseUntil })
          .where('id', 'in', slice)
          .where('free_at', '=', leasedUntil)
          .where('leased', '=', 1)
          .where(inOpenSpace('outbox'))
          .returning('id'),
      );
      return renewed.length === ids.length;
    },

    async complete(ids) {
      if (ids.length > 0) await database.write((tx) => remove(tx, {}, ids));
    },

    async markLate(ids) {
      await inSlices(ids, (slice) => db.updateTable('outbox').set({ late: 1 }).where('id', 'in', slice));
    },

    async release(ids, leasedUntil, retryAt) {
      const giveBack = db
        .updateTable('outbox')
        .set({ free_at: retryAt, leased: 0, late: 1 })
        .where('free_at', '=', leasedUntil);
      await inSlices(ids, (slice) => giveBack.where('id', 'in', slice));
    },

    async behind(space, now) {
      const [found] =
        space === null
          ? await lateIndexes(db, now, inOpenSpace('outbox')).execute()
          : (await lateInSpace(db, { space, now })).rows;
      return INDEXES.filter((index) => found?.[index]);
    },

    async waiting(space, records) {
      const rows = await inSlices(records, (slice) =>
        db
          .selectFrom('outbox')
          .select('target')
          .distinct()
          .where('space', '=', space)
          .where('record', 'in', slice),
      );
      return INDEXES.filter((index) => rows.some(({ target }) => target === index));
    },

    async leased(space, now) {
      const rows = await db
        .selectFrom('outbox')
        .select('record')
        .where('space', '=', space)
        .where('target', 'in', INDEXES)
        .where('leased', '=', 1)
        .where('free_at', '>', now)
        .execute();
      return rows.map(({ record }) => record);
    },

    async claimed(index, now) {
      const jobs = db.selectFrom('outbox').select('id').where('target', '=', index);
      const rows = await jobs.where('free_at', '>', now).where('leased', '=', 1).execute();
      return rows.map(({ id }) => id);
    },

    async hasWork(index, now) {
      const jobs = db
        .selectFrom('outbox')
        .select('id')
        .where('target', '=', index)
        .where(inOpenSpace('outbox'));
      const job = await jobs
        .where((eb) => eb('leased', '=', 1).or('free_at', '<=', now))
        .limit(1)
        .executeTakeFirst();
      return job !== undefined;
    },

    size: (index) =>
      countOf(
        bulk.selectFrom('outbox').select(COUNT).where('target', '=', index).where(inOpenSpace('outbox')),
      ),

    backlog: (target, now) =>
      db
        .selectFrom('outbox')
        .leftJoin('records', (on) =>
          on.onRef('records.space', '=', 'outbox.space').onRef('records.id', '=', 'outbox.record'),
        )
        .select((eb) => [COUNT, eb.fn.min<number | null>('records.created_at').as('since')])
        .where('target', '=', target)
        .where((eb) => eb('late', '=', 1).or('free_at', '<=', now))
        .where(inOpenSpace('outbox'))
        .executeTakeFirstOrThrow(),

    refill: (index) =>
      bulk.transaction().execute(async (tx) => {
        await lock(tx, `outbox ${index}`);
        await tx.deleteFrom('outbox').where('target', '=', index).execute();
        // The jobs get new ids, so a worker that finishes an old job cannot complete its replacement.
        await sql`
          insert into outbox (id, space, record, target, free_at, leased, late)
          select id || ${`/${randomUUID().slice(0, 8)}`}, space, id, ${index}, 0, 0, 1
          from records
          where deleted_at is null and status not in ('proposed', 'superseded') and ${index === 'graph' ? sql`subject is not null` : sql`vector_ids <> '[]'`}
            and ${inOpenSpace('records')}
          order by space, seq
        `.execute(tx);
      }),
  };
}
