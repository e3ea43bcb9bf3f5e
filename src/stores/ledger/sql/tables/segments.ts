import { sql, type SqlBool } from 'kysely';
import type { SpaceId } from '../../../../domain/brands.js';
import { isMemory, MEMORY_KINDS, type LedgerRecord } from '../../../../domain/records.js';
import { groupBy, idsOf } from '../../../../platform/lists.js';
import { inSlices, type SqlDatabase } from '../../../sql/database.js';
import { prepared, preparedOver } from '../../../sql/prepared.js';
import type { SegmentTable } from '../../port.js';
import { FENCE, type LedgerDb, type LedgerSchema } from '../schema.js';

/** The wording must match the partial index's condition. */
const IS_DUE = sql<SqlBool>`segments_due > 0`;

const startingAt = prepared(
  (db: LedgerDb, { space, seq, limit }: { space: SpaceId; seq: number; limit: number }) =>
    db
      .selectFrom('segments')
      .select(['after_seq as after', 'last_seq as last', 'body'])
      .where('space', '=', space)
      .where('after_seq', '>=', seq)
      .orderBy('after_seq')
      .limit(limit),
);

export function segmentTable({ db, bulk, skippingLocked }: SqlDatabase<LedgerSchema>): SegmentTable {
  return {
    from: async (space, seq, limit) => (await startingAt(db, { space, seq, limit })).rows,

    put: ({ id: space, version }, { after, last, body }, ids) =>
      db.transaction().execute(async (tx) => {
        // Every commit takes this row's lock too, so no memory changes between the check and the insert.
        const { numUpdatedRows } = await tx
          .updateTable('spaces')
          .set({ fenced: FENCE.open })
          .where('id', '=', space)
          .where('fenced', '=', FENCE.open)
          .executeTakeFirst();
        const memories = await tx
          .selectFrom('records')
          .select(['id', 'version'])
          .where('space', '=', space)
          .where('seq', '>', after)
          .where('seq', '<=', last)
          .where('kind', 'in', MEMORY_KINDS)
          .execute();
        const present = new Set(idsOf(memories));
        const isCurrent =
          memories.every((row) => row.version <= version) && ids.every((id) => present.has(id));
        if (numUpdatedRows === 0n || !isCurrent) return false;

        const segments = tx.deleteFrom('segments').where('space', '=', space);
        await segments.where('after_seq', '<', last).where('last_seq', '>', after).execute();
        await tx.insertInto('segments').values({ space, after_seq: after, last_seq: last, body }).execute();
        return true;
      }),

    due: (afterId, limit) =>
      db
        .selectFrom('spaces')
        .select(['id', 'version', 'team', 'segments_due as times'])
        .where(IS_DUE)
        .where('id', '>', afterId as SpaceId)
        .where('fenced', '=', FENCE.open)
        .where('restricted_at', 'is', null)
        .orderBy('id')
        .limit(limit)
        .execute(),

    async markDone(spaces) {
      for (const [times, same] of groupBy(spaces, (space) => space.times)) {
        await inSlices(same, (slice) => {
          // Waiting for a writer's rows could deadlock. A space that is skipped stays due.
          const free = db
            .selectFrom('spaces')
            .select('id')
            .where('id', 'in', idsOf(slice) as SpaceId[])
            .where('segments_due', '=', times)
            .modifyEnd(skippingLocked);
          return db.updateTable('spaces').set({ segments_due: 0 }).where('id', 'in', free);
        });
      }
    },

    async clear() {
      await bulk.deleteFrom('segments').execute();
      await bulk.updateTable('spaces').set({ segments_due: 1 }).execute();
    },
  };
}

/** Starts from the records, so that new ones, which have no row yet, cost one lookup each. */
const removeHaving = preparedOver((tx: LedgerDb, { space }: { space: SpaceId }, ids: string[]) =>
  tx
    .deleteFrom('segments')
    .where('space', '=', space)
    .where('after_seq', 'in', (eb) =>
      eb
        .selectFrom('records')
        .select(
          sql<number>`(
            select case when last_seq >= records.seq then after_seq end from segments earlier
            where earlier.space = records.space and after_seq < records.seq order by after_seq desc limit 1
          )`.as('after_seq'),
        )
        .where('records.space', '=', space)
        .where('records.id', 'in', ids),
    ),
);

/** Call this before the records are changed or removed. */
export async function removeSegmentsOf(
  tx: LedgerDb,
  space: SpaceId,
  records: readonly LedgerRecord[],
): Promise<void> {
  await removeHaving(tx, { space }, idsOf(records.filter(isMemory)));
}
