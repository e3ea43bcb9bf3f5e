import type { LeaseTable } from '../../port.js';
import type { LedgerDb } from '../schema.js';

export function leaseTable(db: LedgerDb): LeaseTable {
  return {
    async take(name, holder, now, until) {
      const { numInsertedOrUpdatedRows } = await db
        .insertInto('leases')
        .values({ name, holder, until })
        .onConflict((conflict) =>
          conflict
            .column('name')
            .doUpdateSet({ holder, until })
            .where((eb) => eb('leases.until', '<=', now).or('leases.holder', '=', holder)),
        )
        .executeTakeFirst();
      return numInsertedOrUpdatedRows === 1n;
    },

    async release(name, holder) {
      await db.deleteFrom('leases').where('name', '=', name).where('holder', '=', holder).execute();
    },

    async removeExpired(now) {
      await db.deleteFrom('leases').where('until', '<=', now).execute();
    },
  };
}
