import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { decodeEvent, encodeEvent } from '../../../keys/journal.js';
import type { JournalEvent } from '../../../keys/port.js';
import { inSlices } from '../../../sql/database.js';
import type { UnjournaledTable } from '../../port.js';
import type { LedgerDb } from '../schema.js';

export function unjournaledTable(db: LedgerDb): UnjournaledTable {
  return {
    async oldest(limit) {
      const rows = await db.selectFrom('unjournaled').selectAll().orderBy('seq').limit(limit).execute();
      return rows.map(({ id, event }) => ({ id, event: decodeEvent(event) }));
    },

    async remove(ids) {
      await inSlices(ids, (slice) => db.deleteFrom('unjournaled').where('id', 'in', slice));
    },
  };
}

/** An entry sorts after all entries committed before it. Entries of concurrent commits may sort in any order. */
export async function queueForJournal(tx: LedgerDb, event: JournalEvent | undefined): Promise<void> {
  if (!event) return;
  const seq = sql<number>`(select coalesce(max(seq), 0) + 1 from unjournaled)`;
  await tx
    .insertInto('unjournaled')
    .values({ id: randomUUID(), seq, event: encodeEvent(event) })
    .execute();
}
