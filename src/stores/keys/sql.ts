import { randomUUID } from 'node:crypto';
import type { Kysely } from 'kysely';
import type { SpaceId, WrappedKey } from '../../domain/brands.js';
import { COUNT, countOf, type SqlDatabase } from '../sql/database.js';
import { durableSqlStore } from '../sql/durable.js';
import { sqlJournal } from './journal.js';
import { MIGRATIONS } from './migrations.js';
import { removeBuckets, sqlPeopleIndex } from './people-index.js';
import type { KeyName, KeyStore, StoredKey } from './port.js';
import { NOT_DESTROYED, type KeySchema } from './schema.js';

export function sqlKeyStore(database: SqlDatabase<KeySchema>): KeyStore {
  const { db, bulk } = database;
  const keys = db
    .selectFrom('keys')
    .select(['kind', 'id', 'wrapped', 'master', 'created_at as createdAt'])
    .where(NOT_DESTROYED);

  async function get({ kind, id }: KeyName): Promise<StoredKey | null> {
    return (await keys.where('kind', '=', kind).where('id', '=', id).executeTakeFirst()) ?? null;
  }

  return {
    ...durableSqlStore(database, 'keys', MIGRATIONS),
    howDestroyed: `Overwrote the space's wrapped key if it was there, then asked for it and found none. ${database.remnantsNote}`,
    journal: sqlJournal(db),
    people: sqlPeopleIndex(db, bulk),
    get,

    async add(key) {
      const accepted = await db.transaction().execute(async (tx) => {
        // Writing the row locks it, so a rotation begins either before this key or after it.
        const current = await tx
          .insertInto('master')
          .values({ slot: 1, id: key.master })
          .onConflict((conflict) => conflict.column('slot').doUpdateSet({ slot: 1 }))
          .returning('id')
          .executeTakeFirstOrThrow();
        if (current.id === key.master) await insert(tx, key);
        return current.id === key.master;
      });
      return accepted ? ((await get(key)) ?? key) : null;
    },

    replace: (key, wrapping) =>
      db.transaction().execute(async (tx) => {
        const isCurrent = await overwriteKey(tx, key);
        if (isCurrent) await insert(tx, { ...key, ...wrapping });
        return isCurrent;
      }),

    async destroy(name) {
      // Loops because a rotation may rewrap the key between the read and the overwrite.
      for (let key = await get(name); key; key = await get(name)) await overwriteKey(db, key);
      if (name.kind === 'space') await removeBuckets(db, name.id as SpaceId);
      return database.scrub();
    },

    list: (kind) => keys.where('kind', '=', kind).orderBy('created_at').orderBy('id').execute(),

    scrub: () => database.scrub(),

    masters: {
      current: async () => (await db.selectFrom('master').select('id').executeTakeFirst())?.id ?? null,

      async setCurrent(id) {
        await db.updateTable('master').set({ id }).execute();
      },

      async inUse() {
        const wrapping = db.selectFrom('keys').select('master as id').distinct().where(NOT_DESTROYED);
        return (await bulk.selectFrom('master').select('id').union(wrapping).orderBy('id').execute()).map(
          ({ id }) => id,
        );
      },

      // The index serves two range queries. "Not equal" would scan every key for each batch.
      async listOthers(master, limit) {
        const below = await keys.where('master', '<', master).limit(limit).execute();
        return below.length > 0 ? below : keys.where('master', '>', master).limit(limit).execute();
      },
      countOthers: (master) =>
        countOf(bulk.selectFrom('keys').select(COUNT).where(NOT_DESTROYED).where('master', '!=', master)),
    },
  };
}

async function insert(tx: Kysely<KeySchema>, { createdAt, ...key }: StoredKey): Promise<void> {
  await tx
    .insertInto('keys')
    .values({ ...key, row: randomUUID(), created_at: createdAt, blank: 0 })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Overwrites a key with zeros. Returns false if the key is gone or has been rewrapped. */
async function overwriteKey(db: Kysely<KeySchema>, { kind, id, wrapped }: StoredKey): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('keys')
    .set({ wrapped: Buffer.alloc(wrapped.length) as WrappedKey, blank: 1 })
    .where(NOT_DESTROYED)
    .where('kind', '=', kind)
    .where('id', '=', id)
    .where('wrapped', '=', wrapped)
    .executeTakeFirst();
  return numUpdatedRows === 1n;
}
