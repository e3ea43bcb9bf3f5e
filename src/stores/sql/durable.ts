import { sql, type Kysely } from 'kysely';
import { SetupError } from '../../domain/errors.js';
import type { DurableStore } from '../store.js';
import type { SqlDatabase } from './database.js';

/** One step of a schema. A released migration never changes: add the next one. */
export type Migration = (schema: Kysely<unknown>['schema']) => Promise<void>;

interface Stamp {
  installation: string;
  version: number;
}

/** Gives a SQL store its stamp and its migrations. The schema's version is the number of migrations applied. */
export function durableSqlStore<Schema>(
  database: SqlDatabase<Schema>,
  name: string,
  migrations: readonly Migration[],
): DurableStore {
  const tableName = `${name}_stamp`;
  const table = sql.table(tableName);

  async function readStamp(db: Kysely<Schema>): Promise<Stamp | undefined> {
    const tables = await db.introspection.getTables();
    if (!tables.some((found) => found.name === tableName)) return undefined;
    const [stamp] = (await sql<Stamp>`select installation, version from ${table}`.execute(db)).rows;
    if (stamp && stamp.version > migrations.length) {
      throw new SetupError(
        `${database.location} was written by a newer memveil (schema ${stamp.version}; this one reads up to ` +
          `${migrations.length}). Upgrade memveil.`,
      );
    }
    return stamp;
  }

  return {
    adapter: database.adapter,

    async inspect() {
      return database.exists() ? ((await readStamp(database.db))?.installation ?? null) : null;
    },

    prepare: (installation) =>
      database.db.transaction().execute(async (tx) => {
        const stamp = await readStamp(tx);
        if (stamp?.version === migrations.length) return;
        if (!stamp) {
          await sql`create table ${table} (installation text not null, version integer not null)`.execute(tx);
          await sql`insert into ${table} values (${installation}, 0)`.execute(tx);
        }
        for (const migrate of migrations.slice(stamp?.version ?? 0)) await migrate(tx.schema);
        await sql`update ${table} set version = ${migrations.length}`.execute(tx);
      }),

    async ping() {
      await sql`select version from ${table}`.execute(database.db);
    },

    close: () => database.db.destroy(),
  };
}
