import { sql, type Kysely } from 'kysely';
import { SetupError } from '../../platform/errors.js';
import type { Progress } from '../../platform/progress.js';
import type { DurableStore } from '../store.js';
import { COUNT, countOf, inSlices, type SqlDatabase } from './database.js';
import { lockExclusively } from './sqlite.js';

/** Stamp prefixes for an incomplete copy and for a retired original. memveil refuses to start on either. */
const [ARRIVING, MOVED] = ['arriving:', 'moved:'];

const ROWS_PER_PAGE = 500;

/** An untyped schema, for copying any table. */
export type AnySchema = Record<string, Record<string, unknown>>;

export interface MoveEnd {
  database: SqlDatabase<AnySchema>;
  store: DurableStore;
}

/** Why a store with this stamp may not be used, if a move is the reason. */
export function moveFault(name: string, stamp: string | null): string | null {
  if (stamp?.startsWith(ARRIVING))
    return `The move of the ${name} store was interrupted. Run "memveil move" again.`;
  if (stamp?.startsWith(MOVED))
    return `The ${name} store has been moved to PostgreSQL. Set MEMVEIL_${name.toUpperCase()}_URL.`;
  return null;
}

/**
 * Checks that an embedded store can be moved into a database, and locks other processes out of it. Returns a
 * function that does the move and returns the number of rows copied. The two ends are never usable at the same
 * time, and an interrupted move can be run again.
 */
export async function prepareMove(
  name: string,
  from: MoveEnd,
  to: MoveEnd,
): Promise<(progress: Progress) => Promise<number>> {
  if (!from.database.exists())
    throw new SetupError(`There is no ${from.database.location} to move. Check MEMVEIL_DATA_DIR.`);
  await lockExclusively(from.database);
  const [original, copy] = [(await from.store.inspect()) ?? '', await to.store.inspect()];
  const id = original.replace(MOVED, '');
  const restamp = (db: Kysely<AnySchema>, installation: string): Promise<unknown> =>
    db.updateTable(`${name}_stamp`).set({ installation }).execute();

  if (original.startsWith(MOVED)) {
    // The original lacks what has been written and erased since, so it is never copied a second time.
    if (copy !== id && copy !== ARRIVING + id)
      throw new SetupError(`The ${name} store has already been moved, and not to ${to.database.location}.`);
    return () => restamp(to.database.db, id).then(() => 0);
  }
  if (copy !== null && copy !== ARRIVING + id)
    throw new SetupError(
      `${to.database.location} already holds a memveil ${name} store. Move into an empty database.`,
    );

  return async (progress) => {
    await from.store.prepare(id);
    await to.store.prepare(ARRIVING + id);
    const rows = await to.database.bulk
      .transaction()
      .execute((tx) => copyTables(name, from.database.db, tx, progress));
    await restamp(from.database.db, MOVED + id);
    await restamp(to.database.db, id);
    return rows;
  };
}

async function copyTables(
  name: string,
  from: Kysely<AnySchema>,
  to: Kysely<AnySchema>,
  progress: Progress,
): Promise<number> {
  const sizes = new Map<string, number>();
  for (const { name: table } of await from.introspection.getTables())
    if (table !== `${name}_stamp`) sizes.set(table, await countOf(from.selectFrom(table).select(COUNT)));
  const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);

  let copied = 0;
  for (const [table, size] of sizes) {
    await to.deleteFrom(table).execute();
    for (let last: unknown = 0; last !== undefined;) {
      const inOrder = from.selectFrom(table).selectAll().select('rowid').orderBy('rowid');
      const page = await inOrder.where('rowid', '>', last).limit(ROWS_PER_PAGE).execute();
      const rows = page.map(({ rowid: _rowid, ...row }) => row);
      await inSlices(rows, (slice) => to.insertInto(table).values(slice));
      progress(`moving the ${name} store`, (copied += rows.length), total);
      last = page.at(-1)?.['rowid'];
    }
    if ((await countOf(to.selectFrom(table).select(COUNT))) !== size)
      throw new SetupError(`The copy of the table ${table} is incomplete. Nothing was moved.`);
    await sql`analyze ${sql.table(table)}`.execute(to);
  }
  return total;
}
