import { hasPassed } from '../../../domain/time.js';
import { inSlices } from '../../sql/database.js';
import type { BarTable } from '../port.js';
import type { LedgerDb } from './schema.js';

export function barTable(db: LedgerDb): BarTable {
  return {
    async add({ tenant, lookup }) {
      await db
        .insertInto('bars')
        .values({ tenant, lookup, until: null })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    },

    async lift({ tenant, lookup }) {
      await db.deleteFrom('bars').where('tenant', '=', tenant).where('lookup', '=', lookup).execute();
    },

    async among(tenant, lookups, now) {
      const bars = await inSlices(lookups, (slice) =>
        db.selectFrom('bars').selectAll().where('tenant', '=', tenant).where('lookup', 'in', slice),
      );
      return bars.filter(({ until }) => !hasPassed(until, now)).map(({ lookup }) => lookup);
    },

    async removeExpired(now) {
      await db.deleteFrom('bars').where('until', '<=', now).execute();
    },
  };
}
