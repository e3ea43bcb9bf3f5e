import { sql, type Kysely, type SqlBool } from 'kysely';
import type { Blind, SpaceId } from '../../domain/brands.js';
import { distinct, groupBy } from '../../platform/lists.js';
import { inSlices, lock } from '../sql/database.js';
import type { PeopleIndex, SpaceBuckets } from './port.js';
import { NOT_DESTROYED, type KeySchema } from './schema.js';

type KeyDb = Kysely<KeySchema>;

/** With this lock, buckets are either written before a key's destruction removes them, or not at all. */
const LOCK = 'buckets';

export function sqlPeopleIndex(db: KeyDb, bulk: KeyDb): PeopleIndex {
  return {
    put: (spaces) =>
      bulk.transaction().execute(async (tx) => {
        await lock(tx, LOCK);
        await replaceBuckets(tx, await withKeys(tx, spaces));
      }),

    async spacesIn(tenant, groups) {
      const inAny = (buckets: Blind[]) =>
        db.selectFrom('buckets').select('space').where('tenant', '=', tenant).where('bucket', 'in', buckets);
      const lists = groups.map((group) => distinct(group));
      const found = [await inSlices(lists.filter(({ length }) => length === 1).flat(), inAny)];
      for (const buckets of lists.filter(({ length }) => length > 1)) {
        const inAll = sql<SqlBool>`count(*) = ${sql.lit(buckets.length)}`;
        found.push(await inAny(buckets).groupBy('space').having(inAll).execute());
      }
      return distinct(found.flat().map(({ space }) => space)).toSorted();
    },

    clear: () =>
      bulk.transaction().execute(async (tx) => {
        for (const table of ['buckets', 'bucket_versions'] as const) await tx.deleteFrom(table).execute();
      }),
  };
}

/** Call this after the space's key is destroyed. */
export function removeBuckets(db: KeyDb, space: SpaceId): Promise<void> {
  return db.transaction().execute(async (tx) => {
    await lock(tx, LOCK);
    for (const table of ['buckets', 'bucket_versions'] as const)
      await tx.deleteFrom(table).where('space', '=', space).execute();
  });
}

type Update = SpaceBuckets & { isNewer: boolean };

/** The spaces that still have a key. */
async function withKeys(tx: KeyDb, spaces: readonly SpaceBuckets[]): Promise<Update[]> {
  const stored = await inSlices(
    spaces.map(({ space }) => space),
    (ids) =>
      tx
        .selectFrom('keys')
        .leftJoin('bucket_versions', 'bucket_versions.space', 'keys.id')
        .select(['id', 'version'])
        .where(NOT_DESTROYED)
        .where('kind', '=', 'space')
        .where('id', 'in', ids),
  );
  const versions = new Map(stored.map(({ id, version }) => [id, version ?? -1]));
  return spaces.flatMap((update) => {
    const version = versions.get(update.space);
    return version === undefined ? [] : { ...update, isNewer: update.version > version };
  });
}

/**
 * Writes only the differences, because a vault mostly grows by a value at a time. An update that is not newer removes
 * nothing: a spare bucket costs a search some time, but a missing one hides a person.
 */
async function replaceBuckets(tx: KeyDb, spaces: readonly Update[]): Promise<void> {
  const before = await inSlices(
    spaces.map(({ space }) => space),
    (ids) => tx.selectFrom('buckets').select(['space', 'bucket']).where('space', 'in', ids),
  );
  const bySpace = groupBy(before, ({ space }) => space);
  const added: KeySchema['buckets'][][] = [];
  for (const { tenant, space, buckets, isNewer } of spaces) {
    const [had, has] = [new Set(bySpace.get(space)?.map(({ bucket }) => bucket)), new Set(buckets)];
    await inSlices(
      [...had].filter((bucket) => isNewer && !has.has(bucket)),
      (gone) => tx.deleteFrom('buckets').where('space', '=', space).where('bucket', 'in', gone),
    );
    added.push([...has].filter((bucket) => !had.has(bucket)).map((bucket) => ({ tenant, bucket, space })));
  }
  await inSlices(added.flat(), (rows) => tx.insertInto('buckets').values(rows));
  await inSlices(
    spaces.filter(({ isNewer }) => isNewer),
    (slice) =>
      tx
        .insertInto('bucket_versions')
        .values(slice.map(({ space, version }) => ({ space, version })))
        .onConflict((conflict) =>
          conflict.column('space').doUpdateSet((eb) => ({ version: eb.ref('excluded.version') })),
        ),
  );
}
