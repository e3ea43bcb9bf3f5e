import { inSlices } from '../../../sql/database.js';
import type { TombstoneTable } from '../../port.js';
import type { LedgerDb } from '../schema.js';

export function tombstoneTable(db: LedgerDb): TombstoneTable {
  const tombstones = db.selectFrom('tombstones');
  return {
    async since(space, version) {
      const rows = await tombstones
        .select('id')
        .where('space', '=', space)
        .where('version', '>', version)
        .execute();
      return rows.map(({ id }) => id);
    },

    async due(now, limit, except) {
      const due = tombstones.selectAll().where('due_at', '<=', now);
      const wanted = except.length > 0 ? due.where('space', 'not in', except) : due;
      const rows = await wanted.orderBy('due_at').limit(limit).execute();
      return rows.map(({ space, id, vector_ids }) => ({
        space,
        id,
        vectorIds: JSON.parse(vector_ids) as string[],
      }));
    },

    async remove(space, ids) {
      await inSlices(ids, (slice) =>
        db.deleteFrom('tombstones').where('space', '=', space).where('id', 'in', slice),
      );
    },
  };
}
