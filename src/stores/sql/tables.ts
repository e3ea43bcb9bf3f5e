import { sql, type ColumnDataType, type CreateTableBuilder, type Kysely, type SqlBool } from 'kysely';

/** `bytea` is PostgreSQL's name for bytes. SQLite stores a blob as it is in a column of any type. */
const TYPES = { text: 'text', int: 'bigint', bytes: 'bytea' } as const satisfies Record<
  string,
  ColumnDataType
>;

type TypeName = keyof typeof TYPES;

export interface Table {
  /** A question mark allows null. */
  columns: Record<string, TypeName | `${TypeName}?`>;
  primaryKey: string[];
  indexes?: { on: string[]; unique?: boolean; where?: string }[];
}

/** Creates tables from their descriptions, in the SQL that SQLite and PostgreSQL share. */
export async function createTables(
  schema: Kysely<unknown>['schema'],
  tables: Record<string, Table>,
): Promise<void> {
  for (const [name, { columns, primaryKey, indexes = [] }] of Object.entries(tables)) {
    let table: CreateTableBuilder<string, string> = schema.createTable(name);
    for (const [column, type] of Object.entries(columns)) {
      const dataType = TYPES[type.replace('?', '') as TypeName];
      table = table.addColumn(column, dataType, (built) => (type.endsWith('?') ? built : built.notNull()));
    }
    await table.addPrimaryKeyConstraint(`${name}_key`, primaryKey).execute();

    for (const { on, unique, where } of indexes) {
      let index = schema
        .createIndex(`${name}_by_${on.join('_')}`)
        .on(name)
        .columns(on);
      if (unique) index = index.unique();
      if (where) index = index.where(sql.raw<SqlBool>(where));
      await index.execute();
    }
  }
}
