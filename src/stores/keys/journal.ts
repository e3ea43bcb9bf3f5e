import { sql, type Kysely } from 'kysely';
import type { Sealed } from '../../domain/brands.js';
import { SetupError } from '../../platform/errors.js';
import { inSlices, lock } from '../sql/database.js';
import type { Journal, JournalEntry, JournalEvent, JournalRow } from './port.js';
import type { KeySchema } from './schema.js';

export function sqlJournal(db: Kysely<KeySchema>): Journal {
  const LAST = sql<number>`(select coalesce(max(seq), 0) from journal)`;
  const rowsAfter = (seq: number, limit: number): Promise<JournalRow[]> =>
    db.selectFrom('journal').selectAll().where('seq', '>', seq).orderBy('seq').limit(limit).execute();
  const lastIn = async (connection: Kysely<KeySchema>): Promise<number> =>
    (await connection.selectNoFrom(LAST.as('seq')).executeTakeFirstOrThrow()).seq;

  return {
    append: (event, atLeast = 0) =>
      db.transaction().execute(async (tx) => {
        // The lock makes entries visible in `seq` order, so a reader never skips an entry.
        await lock(tx, 'journal');
        const seq = Math.max((await lastIn(tx)) + 1, atLeast);
        await tx
          .insertInto('journal')
          .values({ seq, event: encodeEvent(event) })
          .execute();
        return seq;
      }),

    checkWritable: () => db.transaction().execute((tx) => lock(tx, 'journal')),

    after: async (seq, limit) =>
      (await rowsAfter(seq, limit)).map((row): JournalEntry => ({ ...decodeEvent(row.event), seq: row.seq })),
    last: () => lastIn(db),
    rowsAfter,

    merge: (rows) =>
      db.transaction().execute(async (tx) => {
        await lock(tx, 'journal');
        const known = await inSlices(rows, (slice) =>
          tx
            .selectFrom('journal')
            .selectAll()
            .where(
              'seq',
              'in',
              slice.map(({ seq }) => seq),
            ),
        );
        const events = new Map(known.map(({ seq, event }) => [seq, event]));
        const differing = rows.find(({ seq, event }) => (events.get(seq) ?? event) !== event);
        if (differing) {
          throw new SetupError(
            `The journals differ at entry ${differing.seq}: they come from two copies of this installation that both went on running.`,
          );
        }
        await inSlices(
          rows.filter(({ seq }) => !events.has(seq)),
          (slice) => tx.insertInto('journal').values(slice),
        );
      }),
  };
}

const SEALED_FIELDS = ['request', 'receipt'];

export function encodeEvent(event: JournalEvent): string {
  const fields = Object.entries(event).map(([name, value]) => [
    name,
    SEALED_FIELDS.includes(name) ? (value as Sealed).toString('base64') : value,
  ]);
  return JSON.stringify(Object.fromEntries(fields));
}

export function decodeEvent(event: string): JournalEvent {
  return JSON.parse(event, (name, value: unknown) =>
    SEALED_FIELDS.includes(name) ? Buffer.from(value as string, 'base64') : value,
  ) as JournalEvent;
}
