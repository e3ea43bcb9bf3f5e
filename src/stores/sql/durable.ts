import { sql, type Kysely } from 'kysely';
import { checkVersion, type DurableStore } from '../store.js';
import { lock, type SqlDatabase } from './database.js';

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
    if (!(await database.hasTable(db, tableName))) return undefined;
    const [stamp] = (await sql<Stamp>`select installation, version from ${table}`.execute(db)).rows;
    checkVersion(database.location, stamp?.version ?? 0, migrations.length);
    return stamp;
  }

  return {
    adapter: database.adapter,
    location: database.location,

    async inspect() {
      return database.exists() ? ((await readStamp(database.db))?.installation ?? null) : null;
    },

    async prepare(installation) {
      if ((await readStamp(database.db))?.version === migrations.length) return;
      await database.bulk.transaction().execute(async (tx) => {
        // Of several replicas that start at once, one migrates and the others then find it done.
        await lock(tx, tableName);
        const stamp = await readStamp(tx);
        if (stamp?.version === migrations.length) return;
        if (!stamp) {
          await sql`create table ${table} (installation text not null, version integer not null)`.execute(tx);
          await sql`insert into ${table} values (${installation}, 0)`.execute(tx);
        }
        for (const migrate of migrations.slice(stamp?.version ?? 0)) await migrate(tx.schema);
        await sql`update ${table} set version = ${migrations.length}`.execute(tx);
      });
    },

    async ping() {
      await sql`select version from ${table}`.execute(database.db);
      await database.checkRoom();
    },

    close: () => database.close(),
  };
}
