import { inSlices } from '../../../sql/database.js';
import type { ValueTable } from '../../port.js';
import { mayBePurged, recordIsLive } from '../conditions.js';
import type { LedgerDb } from '../schema.js';

export function valueTable(db: LedgerDb): ValueTable {
  return {
    changedSince: (space, version) =>
      db
        .selectFrom('vault')
        .select(['id', 'version', 'token', 'value'])
        .where('space', '=', space)
        .where('version', '>', version)
        .orderBy('version')
        .execute(),

    async uses(space, ids, { liveAt, except = [] } = {}) {
      const rows = await inSlices(ids, (slice) =>
        db
          .selectFrom('vault')
          .select((eb) => {
            let users = eb
              .selectFrom('links')
              .innerJoin('records', (join) =>
                join.onRef('records.space', '=', 'links.space').onRef('records.id', '=', 'links.record'),
              )
              .select('links.record')
              .where('links.space', '=', space)
              .whereRef('links.target', '=', 'vault.id');
            if (liveAt !== undefined) users = users.where(recordIsLive(liveAt));
            if (except.length > 0) users = users.where('links.record', 'not in', except);
            return ['id', 'held_until', eb.exists(users).as('used')] as const;
          })
          .where('space', '=', space)
          .where('id', 'in', slice)
          .where('value', 'is not', null),
      );
      return rows.map(({ id, held_until, used }) => ({ id, keptUntil: held_until, used: Boolean(used) }));
    },

    due: (now, limit, except) =>
      db
        .selectFrom('vault')
        .select(['space', 'id'])
        .where('held_until', '<=', now)
        .where(mayBePurged('vault', except))
        .orderBy('held_until')
        .limit(limit)
        .execute(),

    async sentBy(space, sender, ids, now) {
      const sent = db.selectFrom('sent_values').select('value').where('space', '=', space);
      const rows = await inSlices(ids, (slice) =>
        sent.where('sender', '=', sender).where('value', 'in', slice).where('until', '>', now),
      );
      return rows.map(({ value }) => value);
    },

    async removeExpired(now) {
      await db.deleteFrom('sent_values').where('until', '<=', now).execute();
    },
  };
}
