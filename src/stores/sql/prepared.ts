import { sql, type Compilable, type CompiledQuery, type Kysely, type QueryResult } from 'kysely';
import { itemAt } from '../../platform/lists.js';
import { inSlices } from './database.js';

/** Marks a placeholder while a query is built. No stored text contains this character. */
const MARK = '\0';

/**
 * Compiles a query once for each dialect. Use it for hot queries, where building costs more than SQLite takes to
 * run them. `build` receives placeholders, so it must pass its input on without inspecting it.
 */
export function prepared<Schema, Input extends object, Row>(
  build: (db: Kysely<Schema>, input: Input) => Compilable<Row>,
): (db: Kysely<Schema>, input: Input) => Promise<QueryResult<Row>> {
  const byDialect = new Map<string, CompiledQuery<Row>>();
  return (db, input) => {
    const dialect = sql`${0}`.compile(db).sql;
    let query = byDialect.get(dialect);
    if (!query) {
      const placeholders = Object.fromEntries(Object.keys(input).map((name) => [name, MARK + name]));
      query = build(db, placeholders as Input).compile();
      byDialect.set(dialect, query);
    }
    const parameters = query.parameters.map((value) =>
      typeof value === 'string' && value.startsWith(MARK) ? input[value.slice(1) as keyof Input] : value,
    );
    return db.executeQuery({ ...query, parameters });
  };
}

/** A recall asks for about this many records at once. */
const LONGEST_PREPARED_LIST = 20;

/** Like `prepared`, for a query over a list of any length. Short lists are compiled once for each length. */
export function preparedOver<Schema, Input extends object, Item extends string, Row>(
  build: (db: Kysely<Schema>, input: Input, items: Item[]) => Compilable<Row> & { execute(): Promise<Row[]> },
): (db: Kysely<Schema>, input: Input, items: readonly Item[]) => Promise<Row[]> {
  // Each item travels as a field of the input, named by its index, and so gets a placeholder of its own.
  const byLength = Array.from({ length: LONGEST_PREPARED_LIST }, (_, last) =>
    prepared((db: Kysely<Schema>, input: Input & Record<number, Item>) =>
      build(db, input, Array.from({ ...input, length: last + 1 })),
    ),
  );
  return async (db, input, items) => {
    const query = byLength[items.length - 1];
    if (!query) return inSlices(items, (slice) => build(db, input, slice));
    return (await query(db, Object.assign({}, items, input))).rows;
  };
}

/** Inserts any number of rows. The common case of one row uses a prepared query. */
export function inserting<Schema, Row extends object>(
  build: (db: Kysely<Schema>, rows: Row[]) => Compilable & { execute(): Promise<unknown[]> },
): (db: Kysely<Schema>, rows: readonly Row[]) => Promise<unknown> {
  const one = prepared((db: Kysely<Schema>, row: Row) => build(db, [row]));
  return (db, rows) =>
    rows.length === 1 ? one(db, itemAt(rows, 0)) : inSlices(rows, (slice) => build(db, slice));
}
