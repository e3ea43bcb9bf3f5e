import type { SpaceId } from '../../../domain/brands.js';
import { isStored, type LedgerRecord } from '../../../domain/records.js';
import { idsOf } from '../../../platform/lists.js';
import { inSlices } from '../../sql/database.js';
import { inserting, preparedOver } from '../../sql/prepared.js';
import type { Change } from '../port.js';
import { toRow } from './record-rows.js';
import type { LedgerDb, LedgerSchema, RecordRow } from './schema.js';

/** The columns that an update overwrites. All other columns keep the values of the first write. */
const CHANGEABLE = [
  'version',
  'status',
  'retention',
  'at',
  'expires_at',
  'explicit_expiry',
  'deleted_at',
  'due_at',
  'labels',
  'source_key',
  'value_ids',
  'vector_ids',
  'sources',
  'merged_into',
  'valid_from',
  'valid_until',
  'body',
] as const;

const upsert = inserting((tx: LedgerDb, rows: RecordRow[]) =>
  tx
    .insertInto('records')
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(['space', 'id'])
        .doUpdateSet((eb) =>
          Object.fromEntries(CHANGEABLE.map((name) => [name, eb.ref(`excluded.${name}`)])),
        ),
    ),
);
const linksOf = preparedOver((tx: LedgerDb, { space }: { space: SpaceId }, ids: string[]) =>
  tx.selectFrom('links').select(['record', 'target']).where('space', '=', space).where('record', 'in', ids),
);
const removeLinks = preparedOver((tx: LedgerDb, { space }: { space: SpaceId }, ids: string[]) =>
  tx.deleteFrom('links').where('space', '=', space).where('record', 'in', ids),
);
const addLinks = inserting((tx: LedgerDb, rows: LedgerSchema['links'][]) =>
  tx.insertInto('links').values(rows),
);

export async function putRecords(
  tx: LedgerDb,
  space: SpaceId,
  records: readonly LedgerRecord[],
  firstVersion: number,
): Promise<void> {
  await upsert(
    tx,
    records.map((record, i) => toRow(space, record, firstVersion + i)),
  );

  const links = records.flatMap(({ id, valueIds, sources }) =>
    [...valueIds, ...idsOf(sources)].map((target) => ({ space, target, record: id })),
  );
  // Skips unchanged links. A task's checkpoint seldom changes them, and each written page slows the commit.
  if (records.some(isStored)) {
    const before = await linksOf(tx, { space }, idsOf(records));
    const known = new Set(before.map(({ record, target }) => record + target));
    if (known.size === links.length && links.every(({ record, target }) => known.has(record + target)))
      return;
  }
  await removeLinks(tx, { space }, idsOf(records));
  await addLinks(tx, links);
}

export async function removeRecords(
  tx: LedgerDb,
  space: SpaceId,
  { records, recheckAt }: NonNullable<Change['purge']>,
  version: number,
): Promise<void> {
  await removeLinks(tx, { space }, idsOf(records));
  await inSlices(idsOf(records), (ids) =>
    tx.deleteFrom('outbox').where('space', '=', space).where('record', 'in', ids),
  );
  await inSlices(idsOf(records), (ids) =>
    tx.deleteFrom('records').where('space', '=', space).where('id', 'in', ids),
  );
  await inSlices(
    records.map(({ id, vectorIds }) => ({
      space,
      id,
      version,
      vector_ids: JSON.stringify(vectorIds),
      due_at: recheckAt,
    })),
    (rows) => tx.insertInto('tombstones').values(rows),
  );
}
