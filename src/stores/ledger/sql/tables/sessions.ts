import { sql } from 'kysely';
import { PUBLISHED, SESSION_KINDS } from '../../../../domain/records.js';
import type { SessionTable } from '../../port.js';
import { recordIsFor, recordIsLive } from '../conditions.js';
import type { LedgerDb } from '../schema.js';

export function sessionTable(db: LedgerDb): SessionTable {
  return {
    async list(space, { agent, now }, { cursor, limit }) {
      const last = sql<number>`max(records.seq)`;
      const spans = db
        .selectFrom('records')
        .innerJoin('sessions', (join) =>
          join
            .onRef('sessions.space', '=', 'records.space')
            .onRef('sessions.session', '=', 'records.session'),
        )
        .select((eb) => [
          'sessions.session',
          'sessions.ended_at as endedAt',
          sql<number>`count(*)`.as('messages'),
          eb.fn.min('at').as('firstAt'),
          eb.fn.max('at').as('lastAt'),
          last.as('seq'),
        ])
        .where('records.space', '=', space)
        .where('kind', 'in', SESSION_KINDS)
        .where('status', 'in', PUBLISHED)
        .where(recordIsLive(now))
        .where(recordIsFor(agent))
        .groupBy(['sessions.session', 'sessions.ended_at']);
      return (cursor === undefined ? spans : spans.having(last, '<', cursor))
        .orderBy(last, 'desc')
        .limit(limit)
        .execute();
    },

    async endedAt(space, session) {
      const sessions = db.selectFrom('sessions').select('ended_at').where('space', '=', space);
      return (await sessions.where('session', '=', session).executeTakeFirst())?.ended_at ?? null;
    },
  };
}
