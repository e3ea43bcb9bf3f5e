import { sql } from 'kysely';
import { OVERVIEW_DAYS } from '../../../../domain/retention.js';
import { DAY } from '../../../../platform/time.js';
import { COUNT, countOf } from '../../../sql/database.js';
import type { RecallCount, StatisticsTable } from '../../port.js';
import { recordIsLive } from '../conditions.js';
import type { LedgerDb } from '../schema.js';

const keyOf = ({ tenant, day, intent }: RecallCount): string => `${tenant} ${day} ${intent}`;

export function statisticsTable(db: LedgerDb, bulk: LedgerDb): StatisticsTable {
  const openSpaces = (tenant: string) =>
    bulk.selectFrom('spaces').where('tenant', '=', tenant).where('fenced', '=', 0);

  return {
    users: (tenant) => countOf(openSpaces(tenant).where('team', 'is', null).select(COUNT)),

    records(tenant, now, until) {
      const day = sql<
        number | null
      >`case when expires_at < ${until} then expires_at - expires_at % ${sql.lit(DAY)} end`;
      return openSpaces(tenant)
        .innerJoin('records', 'records.space', 'spaces.id')
        .where(recordIsLive(now))
        .select(['kind', day.as('expiresOn'), COUNT])
        .groupBy(['kind', 'expiresOn'])
        .execute();
    },

    addRecalls: (counts) =>
      db.transaction().execute(async (tx) => {
        // Replicas lock the rows in one order, so that they cannot deadlock.
        for (const row of counts.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1)))
          await tx
            .insertInto('recalls')
            .values(row)
            .onConflict((conflict) =>
              conflict
                .columns(['tenant', 'day', 'intent'])
                .doUpdateSet((eb) => ({ count: eb('recalls.count', '+', row.count) })),
            )
            .execute();
      }),

    recalls: (tenant, since) =>
      db.selectFrom('recalls').selectAll().where('tenant', '=', tenant).where('day', '>=', since).execute(),

    async removeExpired(now) {
      await db
        .deleteFrom('recalls')
        .where('day', '<', now - OVERVIEW_DAYS * DAY)
        .execute();
    },
  };
}
