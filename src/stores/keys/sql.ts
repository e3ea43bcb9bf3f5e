import { sql } from 'kysely';
import type { WrappedKey } from '../../domain/brands.js';
import { COUNT, countOf, lock, type SqlDatabase } from '../sql/database.js';
import { durableSqlStore, type Migration } from '../sql/durable.js';
import { createTables } from '../sql/tables.js';
import type { JournalEvent, KeyKind, KeyName, KeyStore, StoredKey } from './port.js';

export interface KeySchema {
  keys: { kind: KeyKind; id: string; wrapped: WrappedKey; master: string; created_at: number };
  /** One row. */
  master: { slot: 1; id: string };
  journal: { seq: number; event: string };
}

const MIGRATIONS: readonly Migration[] = [
  (schema) =>
    createTables(schema, {
      keys: {
        columns: { kind: 'text', id: 'text', wrapped: 'bytes', master: 'text', created_at: 'int' },
        primaryKey: ['kind', 'id'],
        indexes: [{ on: ['master'] }],
      },
      master: { columns: { slot: 'int', id: 'text' }, primaryKey: ['slot'] },
      journal: { columns: { seq: 'int', event: 'text' }, primaryKey: ['seq'] },
    }),
];

export function sqlKeyStore(database: SqlDatabase<KeySchema>): KeyStore {
  const { db, bulk } = database;
  const keys = db.selectFrom('keys').select(['kind', 'id', 'wrapped', 'master', 'created_at as createdAt']);

  async function get({ kind, id }: KeyName): Promise<StoredKey | null> {
    return (await keys.where('kind', '=', kind).where('id', '=', id).executeTakeFirst()) ?? null;
  }

  return {
    ...durableSqlStore(database, 'keys', MIGRATIONS),
    get,

    async add(key) {
      const { createdAt, ...columns } = key;
      const accepted = await db.transaction().execute(async (tx) => {
        // Writing the row locks it, so a rotation begins either before this key or after it.
        const current = await tx
          .insertInto('master')
          .values({ slot: 1, id: key.master })
          .onConflict((conflict) => conflict.column('slot').doUpdateSet({ slot: 1 }))
          .returning('id')
          .executeTakeFirstOrThrow();
        if (current.id !== key.master) return false;
        await tx
          .insertInto('keys')
          .values({ ...columns, created_at: createdAt })
          .onConflict((conflict) => conflict.doNothing())
          .execute();
        return true;
      });
      return accepted ? ((await get(key)) ?? key) : null;
    },

    async replace({ kind, id, wrapped }, wrapping) {
      const update = db.updateTable('keys').set(wrapping).where('kind', '=', kind).where('id', '=', id);
      return (await update.where('wrapped', '=', wrapped).executeTakeFirst()).numUpdatedRows === 1n;
    },

    scrub: () => database.scrub(),

    masters: {
      current: async () => (await db.selectFrom('master').select('id').executeTakeFirst())?.id ?? null,

      async setCurrent(id) {
        await db.updateTable('master').set({ id }).execute();
      },

      async inUse() {
        const rows = await bulk
          .selectFrom('master')
          .select('id')
          .union(db.selectFrom('keys').select('master as id').distinct())
          .orderBy('id')
          .execute();
        return rows.map(({ id }) => id);
      },

      // Two ranges, which the index can serve, where "not equal" would read every key for each batch.
      listOthers: (master, limit) =>
        keys
          .where((eb) => eb('master', '<', master).or('master', '>', master))
          .limit(limit)
          .execute(),
      countOthers: (master) => countOf(bulk.selectFrom('keys').select(COUNT).where('master', '!=', master)),
    },

    list: (kind) => keys.where('kind', '=', kind).orderBy('created_at').orderBy('id').execute(),

    async destroy({ kind, id }) {
      await db.deleteFrom('keys').where('kind', '=', kind).where('id', '=', id).execute();
      return database.scrub();
    },

    journal: {
      append: (event) =>
        db.transaction().execute(async (tx) => {
          // Entries become visible in the order of their numbers, so a reader that has passed one has missed none.
          await lock(tx, 'journal');
          const seq = sql<number>`(select coalesce(max(seq), 0) + 1 from journal)`;
          const insert = tx.insertInto('journal').values({ seq, event: JSON.stringify(event) });
          return (await insert.returning('seq').executeTakeFirstOrThrow()).seq;
        }),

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
