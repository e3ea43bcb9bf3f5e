import { sql } from 'kysely';
import { INDEXES } from '../../../domain/records.js';
import { COUNT, countOf, inSlices } from '../../sql/database.js';
import type { Outbox } from '../port.js';
import { inOpenSpace } from './conditions.js';
import type { LedgerDb } from './schema.js';

export function outbox(db: LedgerDb): Outbox {
  return {
    async claim(index, now, leaseUntil, limit) {
      const free = await db
        .selectFrom('outbox')
        .select('id')
        .where('target', '=', index)
        .where('free_at', '<=', now)
        .where(inOpenSpace('outbox'))
        .orderBy('free_at')
        .limit(limit)
        .execute();
      // The conditions are checked again, so of two claimers each job goes to one, and none passes a new fence.
      return inSlices(
        free.map(({ id }) => id),
        (ids) =>
          db
            .updateTable('outbox')
            .set({ free_at: leaseUntil, leased: 1, late: 1 })
            .where('id', 'in', ids)
            .where('free_at', '<=', now)
            .where(inOpenSpace('outbox'))
            .returning(['id', 'space', 'record', 'target as index']),
      );
    },

    async renew(ids, heldUntil, leaseUntil) {
      const renewed = await inSlices(ids, (slice) =>
        db
          .updateTable('outbox')
          .set({ free_at: leaseUntil })
          .where('id', 'in', slice)
          .where('free_at', '=', heldUntil)
          .where('leased', '=', 1)
          .where(inOpenSpace('outbox'))
          .returning('id'),
      );
      return renewed.length === ids.length;
    },

    async complete(ids) {
      await inSlices(ids, (slice) => db.deleteFrom('outbox').where('id', 'in', slice));
    },

    async release(ids, retryAt) {
      await inSlices(ids, (slice) =>
        db.updateTable('outbox').set({ free_at: retryAt, leased: 0, late: 1 }).where('id', 'in', slice),
      );
    },

    async behind(space, now) {
      const jobs = db
        .selectFrom('outbox')
        .select('id')
        .where((eb) => eb('late', '=', 1).or('free_at', '<=', now));
      const late = space === null ? jobs : jobs.where('space', '=', space);
      const found = await db
        .selectNoFrom((eb) => INDEXES.map((index) => eb.exists(late.where('target', '=', index)).as(index)))
        .executeTakeFirstOrThrow();
      return INDEXES.filter((index) => found[index]);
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

    size: (index) => countOf(db.selectFrom('outbox').select(COUNT).where('target', '=', index)),

    refill: () =>
      db.transaction().execute(async (tx) => {
        await tx.deleteFrom('outbox').where('target', 'in', INDEXES).execute();
        // A record belongs in at most one index, so its id can serve as the job's.
        await sql`
          insert into outbox (id, space, record, target, free_at, leased, late)
          select id, space, id, case when subject is null then 'vector' else 'graph' end, 0, 0, 1
          from records
          where deleted_at is null and (subject is not null or vector_ids <> '[]')
        `.execute(tx);
      }),
  };
}
