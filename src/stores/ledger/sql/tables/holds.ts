import type { Hold, HoldTable } from '../../port.js';
import { FENCE, type LedgerDb, type LedgerSchema } from '../schema.js';
import { appendAudit } from './audit.js';
import { lockUser } from './suppressions.js';
import { queueForJournal } from './unjournaled.js';

export function holdTable(db: LedgerDb): HoldTable {
  const activeHolds = (connection: LedgerDb, tenant: string) =>
    connection.selectFrom('holds').selectAll().where('tenant', '=', tenant).where('lifted_at', 'is', null);

  /** Also raises the space's version, so that a purge planned before this change fails to commit. */
  const setHeld = (tx: LedgerDb, { tenant, lookup }: Pick<Hold, 'tenant' | 'lookup'>, held: number) =>
    tx
      .updateTable('spaces')
      .set((eb) => ({ held, version: eb('version', '+', 1) }))
      .where('tenant', '=', tenant)
      .where('lookup', '=', lookup)
      .where('fenced', '<', FENCE.committed)
      .returning('id')
      .executeTakeFirst();

  return {
    place: ({ placedAt, ...hold }, { audit, journal }, { evenWithoutKey }) =>
      db.transaction().execute(async (tx) => {
        await lockUser(tx, hold.lookup);
        if (await tx.selectFrom('holds').select('id').where('id', '=', hold.id).executeTakeFirst())
          return true;
        const space = await setHeld(tx, hold, 1);
        if (!space && !evenWithoutKey) return false;
        await tx
          .insertInto('holds')
          .values({ ...hold, placed_at: placedAt, lifted_at: null })
          .execute();
        await queueForJournal(tx, journal);
        await appendAudit(tx, [{ ...audit, space: space?.id ?? null }]);
        return true;
      }),

    lift: (tenant, id, { audit, journal }) =>
      db.transaction().execute(async (tx) => {
        const hold = await activeHolds(tx, tenant).where('id', '=', id).executeTakeFirst();
        if (!hold) return null;
        await lockUser(tx, hold.lookup);
        await tx.updateTable('holds').set({ lifted_at: audit.at }).where('id', '=', id).execute();
        const another = await activeHolds(tx, tenant).where('lookup', '=', hold.lookup).executeTakeFirst();
        const space = await setHeld(tx, hold, another ? 1 : 0);
        await queueForJournal(tx, journal);
        await appendAudit(tx, [{ ...audit, space: space?.id ?? null }]);
        return another ? null : (space?.id ?? null);
      }),

    async list(tenant, { id, lookup }) {
      let holds = activeHolds(db, tenant);
      if (id !== undefined) holds = holds.where('id', '=', id);
      if (lookup !== undefined) holds = holds.where('lookup', '=', lookup);
      return (await holds.orderBy('placed_at').orderBy('id').execute()).map(toHold);
    },
  };
}

function toHold({ placed_at, lifted_at: _liftedAt, ...row }: LedgerSchema['holds']): Hold {
  return { ...row, placedAt: placed_at };
}
