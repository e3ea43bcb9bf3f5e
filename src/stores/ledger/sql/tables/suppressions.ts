import type { Blind } from '../../../../domain/brands.js';
import { hasPassed } from '../../../../platform/time.js';
import { lock } from '../../../sql/database.js';
import { preparedOver } from '../../../sql/prepared.js';
import type { SuppressionTable } from '../../port.js';
import type { LedgerDb } from '../schema.js';
import { queueForJournal } from './unjournaled.js';

const rowsOf = preparedOver((db: LedgerDb, { tenant }: { tenant: string }, lookups: Blind[]) =>
  db.selectFrom('bars').selectAll().where('tenant', '=', tenant).where('lookup', 'in', lookups),
);

export function suppressionTable(db: LedgerDb): SuppressionTable {
  const suppressedIn = (tenant: string) =>
    db.selectFrom('bars').where('tenant', '=', tenant).where('until', 'is', null);

  return {
    suppress: (event) =>
      db.transaction().execute(async (tx) => {
        const { tenant, lookup, lifted, erasure = null } = event;
        await lockUser(tx, lookup);
        const [row] = await rowsOf(tx, { tenant }, [lookup]);
        // The order is at least the time, because a restored ledger does not know the numbers issued after its
        // backup.
        const seq = event.order ?? Math.max((row?.seq ?? 0) + 1, event.at);
        if (event.order === undefined) await queueForJournal(tx, { ...event, order: seq });
        const order = { until: lifted ? 0 : null, seq, erasure };
        await tx
          .insertInto('bars')
          .values({ tenant, lookup, ...order })
          .onConflict((conflict) =>
            conflict.columns(['tenant', 'lookup']).doUpdateSet(order).where('bars.seq', '<', seq),
          )
          .execute();
      }),

    closeSession: ({ id, tenant }, session, until, journal) =>
      db.transaction().execute(async (tx) => {
        // The new version forces a write that has already passed its check to check again.
        await tx
          .updateTable('spaces')
          .set((eb) => ({ version: eb('version', '+', 1) }))
          .where('id', '=', id)
          .execute();
        await tx
          .insertInto('bars')
          .values({ tenant, lookup: session, until, seq: 0 })
          .onConflict((conflict) =>
            conflict.columns(['tenant', 'lookup']).doUpdateSet({ until }).where('bars.until', '<', until),
          )
          .execute();
        await queueForJournal(tx, journal);
      }),

    list: (tenant, after, limit) =>
      suppressedIn(tenant)
        .select(['lookup', 'erasure'])
        .where('lookup', '>', after as Blind)
        .orderBy('lookup')
        .limit(limit)
        .execute(),

    async find(tenant, lookup) {
      const user = suppressedIn(tenant)
        .select(['tenant', 'lookup'])
        .where('lookup', '=', lookup as Blind);
      return (await user.executeTakeFirst()) ?? null;
    },

    async closedAmong(tenant, lookups, now) {
      const rows = await rowsOf(db, { tenant }, lookups);
      return rows.filter(({ until }) => !hasPassed(until, now)).map(({ lookup }) => lookup);
    },

    async removeExpired(now) {
      // A lifted suppression keeps its row, so that replaying an older event cannot bring it back.
      await db.deleteFrom('bars').where('until', '>', 0).where('until', '<=', now).execute();
    },
  };
}

/**
 * Serialises changes about one user. So a space is either created before a suppression, where the erasure finds
 * it, or not at all.
 */
export function lockUser(tx: LedgerDb, lookup: Blind): Promise<void> {
  return lock(tx, `user ${lookup}`);
}
