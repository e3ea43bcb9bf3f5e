import { sql } from 'kysely';
import type { WrappedKey } from '../../domain/brands.js';
import type { SqlDatabase } from '../sql/database.js';
import { durableSqlStore, type Migration } from '../sql/durable.js';
import { createTables } from '../sql/tables.js';
import type { JournalEvent, KeyKind, KeyName, KeyStore, StoredKey } from './port.js';

export interface KeySchema {
  keys: { kind: KeyKind; id: string; wrapped: WrappedKey; master: string; created_at: number };
  journal: { seq: number; event: string };
}

const MIGRATIONS: readonly Migration[] = [
  (schema) =>
    createTables(schema, {
      keys: {
        columns: { kind: 'text', id: 'text', wrapped: 'bytes', master: 'text', created_at: 'int' },
        primaryKey: ['kind', 'id'],
      },
      journal: { columns: { seq: 'int', event: 'text' }, primaryKey: ['seq'] },
    }),
];

export function sqlKeyStore(database: SqlDatabase<KeySchema>): KeyStore {
  const { db } = database;
  const keys = db.selectFrom('keys').select(['kind', 'id', 'wrapped', 'master', 'created_at as createdAt']);

  async function get({ kind, id }: KeyName): Promise<StoredKey | null> {
    return (await keys.where('kind', '=', kind).where('id', '=', id).executeTakeFirst()) ?? null;
  }

  return {
    ...durableSqlStore(database, 'keys', MIGRATIONS),
    get,

    async add(key) {
      const { createdAt, ...columns } = key;
      await db
        .insertInto('keys')
        .values({ ...columns, created_at: createdAt })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      return (await get(key)) ?? key;
    },

    list: (kind) => keys.where('kind', '=', kind).orderBy('created_at').orderBy('id').execute(),

    async destroy({ kind, id }) {
      await db.deleteFrom('keys').where('kind', '=', kind).where('id', '=', id).execute();
      return database.scrub();
    },

    journal: {
      async append(event) {
        const seq = sql<number>`(select coalesce(max(seq), 0) + 1 from journal)`;
        await db
          .insertInto('journal')
          .values({ seq, event: JSON.stringify(event) })
          .execute();
      },

      async after(seq, limit) {
        const rows = await db
          .selectFrom('journal')
          .selectAll()
          .where('seq', '>', seq)
          .orderBy('seq')
          .limit(limit)
          .execute();
        return rows.map((row) => ({ ...(JSON.parse(row.event) as JournalEvent), seq: row.seq }));
      },
    },
  };
}
