import { createHash } from 'node:crypto';
import { sql, type Expression, type Kysely } from 'kysely';
import { chunks } from '../../platform/lists.js';
import { pause } from '../../platform/pause.js';

/** A SQL database, as the shared queries see it. Each dialect implements the parts that are not portable. */
export interface SqlDatabase<Schema> {
  readonly adapter: string;
  /** Where the database is. Safe to print. */
  readonly location: string;
  readonly db: Kysely<Schema>;
  /** The same database, with no short deadline: for work that grows with what is stored. */
  readonly bulk: Kysely<Schema>;
  /**
   * A transaction of the write path. It may share its commit with others, and `work` may be run again after a
   * rollback. A statement that returns no rows may be sent without waiting, so its count of rows is not known, and
   * its error comes from a later statement. Use `MUST_MATCH` for a statement that has to change a row.
   */
  transact<T>(work: (tx: Kysely<Schema>) => Promise<T>): Promise<T>;
  /** Like `transact`, for statements that need not be atomic. This saves a server the transaction's round trips. */
  write<T>(work: (db: Kysely<Schema>) => Promise<T>): Promise<T>;
  /** Ends a select so that it locks its rows, and leaves out those that another transaction has locked. */
  readonly skippingLocked: Expression<unknown>;
  /** False if connecting would create the database. */
  exists(): boolean;
  hasTable(db: Kysely<Schema>, name: string): Promise<boolean>;
  /** Throws `storage_full` while there is no room for a write, as far as the adapter can tell. */
  checkRoom(): Promise<void>;
  /** Clears deleted bytes out of the files. Returns false while a reader blocks that. */
  scrub(): Promise<boolean>;
  /** Describes what may remain of replaced bytes after `scrub`. The text goes into erasure receipts. */
  readonly remnantsNote: string;
  close(): Promise<void>;
}

/** Rolls a transaction back, because its plan was made from a state that has changed. */
export class Conflict extends Error {}

/**
 * Have a statement return this, and throw `Conflict` if it returns no row. In `transact`, PostgreSQL does not wait
 * for the answer: the statement seems to match, and if it did not, the transaction rejects with `Conflict`.
 */
export const MUST_MATCH = sql<number>`1`.as('must_match');

/** The SHA-256 of a text, in hex. SQLite gets functions of these names. */
export function sha256Of(text: Expression<string>): Expression<string> {
  return sql`encode(sha256(convert_to(${text}, 'UTF8')), 'hex')`;
}

/** PostgreSQL's lock function. SQLite gets a no-op of the same name, because it has only one writer at a time. */
export const LOCK_FUNCTION = 'pg_advisory_xact_lock';

/** Takes a named lock until the transaction ends. Later statements see all that earlier lock owners committed. */
export async function lock<Schema>(tx: Kysely<Schema>, name: string): Promise<void> {
  const key = createHash('sha256').update(`memveil ${name}`).digest().readIntBE(0, 6);
  await sql`select ${sql.raw(LOCK_FUNCTION)}(${key})`.execute(tx);
}

/** Keeps a statement short, and under every dialect's limit on parameters. */
const ROWS_PER_STATEMENT = 200;

/** Runs a statement for each slice of a list that may be empty or long, and joins the rows. */
export async function inSlices<T, Row>(
  items: readonly T[],
  statement: (slice: T[]) => { execute(): Promise<Row[]> },
): Promise<Row[]> {
  const rows: Row[][] = [];
  for (const slice of chunks(items, ROWS_PER_STATEMENT)) {
    if (rows.length > 0) await pause();
    rows.push(await statement(slice).execute());
  }
  return rows.flat();
}

/** Runs a query that selects one `count`. */
export async function countOf(query: {
  executeTakeFirstOrThrow(): Promise<{ count: unknown }>;
}): Promise<number> {
  return Number((await query.executeTakeFirstOrThrow()).count);
}

export const COUNT = sql<number>`count(*)`.as('count');
