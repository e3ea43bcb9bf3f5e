import { sql } from 'kysely';
import type { Blind, SpaceId } from '../../../domain/brands.js';
import { distinct } from '../../../domain/lists.js';
import type { LedgerRecord } from '../../../domain/records.js';
import { inSlices } from '../../sql/database.js';
import { versionAfter, type Change, type Lease, type Space } from '../port.js';
import { appendAudit } from './audit.js';
import { toRow } from './record-rows.js';
import { insertRequest } from './requests.js';
import type { LedgerDb } from './schema.js';

class Conflict extends Error {}

export async function commit(
  db: LedgerDb,
  space: Pick<Space, 'id' | 'version'>,
  change: Change,
): Promise<boolean> {
  try {
    await db.transaction().execute((tx) => apply(tx, space, change));
    return true;
  } catch (error) {
    if (error instanceof Conflict) return false;
    throw error;
  }
}

async function apply(tx: LedgerDb, space: Pick<Space, 'id' | 'version'>, change: Change): Promise<void> {
  const { put = [], addValues = [], dropValues = [], episodes } = change;
  const version = versionAfter(space, change);

  // The compare-and-swap that checks the fence, and in PostgreSQL also locks the space.
  const { numUpdatedRows } = await tx
    .updateTable('spaces')
    .set({
      version,
      ...(addValues.length + dropValues.length > 0 && { vault_version: version }),
      ...(episodes === null && { episodes: 0, episodes_since: null }),
      ...(episodes && {
        episodes: sql<number>`episodes + ${episodes.count}`,
        episodes_since: sql<number>`coalesce(episodes_since, ${episodes.at})`,
      }),
    })
    .where('id', '=', space.id)
    .where('version', '=', space.version)
    .where('fenced', '=', 0)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) throw new Conflict();
  await checkOwners(tx, space.id, put, 'fenced');
  await checkOwners(tx, space.id, change.purge?.records ?? [], 'held');
  if (change.request && !(await insertRequest(tx, space.id, change.request))) throw new Conflict();

  // First, so that a new record can take the source key of a purged one.
  if (change.purge) await purgeRecords(tx, space.id, change.purge, version);
  await putRecords(tx, space.id, put, space.version + 1);
  await changeValues(tx, space.id, change, version);
  if (change.session) await noteSession(tx, space.id, change.session, change.sessionEndedAt);
  if (change.index) await addJobs(tx, space.id, change.index);
  if (change.queue) await addJobs(tx, space.id, { jobs: change.queue, leaseUntil: 0 });
  await appendAudit(tx, change.audit ?? []);
}

/** Locks the rows of the users whom a team's records are about, so that their erasure or hold comes wholly before or after. */
async function checkOwners(
  tx: LedgerDb,
  space: SpaceId,
  records: readonly LedgerRecord[],
  mustNotBe: 'fenced' | 'held',
): Promise<void> {
  const owners = distinct(records.map(({ owner }) => owner)).filter((owner) => owner !== space);
  for (const owner of owners.toSorted()) {
    const { numUpdatedRows } = await tx
      .updateTable('spaces')
      .set({ [mustNotBe]: 0 })
      .where('id', '=', owner)
      .where(mustNotBe, '=', 0)
      .executeTakeFirst();
    if (numUpdatedRows === 0n) throw new Conflict();
  }
}

async function noteSession(
  tx: LedgerDb,
  space: SpaceId,
  session: Blind,
  endedAt: Change['sessionEndedAt'],
): Promise<void> {
  await tx
    .insertInto('sessions')
    .values({ space, session, ended_at: endedAt ?? null })
    .onConflict((conflict) =>
      endedAt === undefined
        ? conflict.doNothing()
        : conflict.columns(['space', 'session']).doUpdateSet({ ended_at: endedAt }),
    )
    .execute();
}

/** All but a record's id, owner, place and time of creation, which never change. */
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
  'sources',
  'merged_into',
  'valid_from',
  'valid_until',
  'body',
] as const;

async function putRecords(
  tx: LedgerDb,
  space: SpaceId,
  records: readonly LedgerRecord[],
  firstVersion: number,
): Promise<void> {
  const rows = records.map((record, i) => toRow(space, record, firstVersion + i));
  await inSlices(rows, (slice) =>
    tx
      .insertInto('records')
      .values(slice)
      .onConflict((conflict) =>
        conflict
          .columns(['space', 'id'])
          .doUpdateSet((eb) =>
            Object.fromEntries(CHANGEABLE.map((name) => [name, eb.ref(`excluded.${name}`)])),
          ),
      ),
  );

  await removeRowsOf(tx, 'links', space, records);
  const links = records.flatMap(({ id, valueIds, sources }) =>
    [...valueIds, ...sources.map((source) => source.id)].map((target) => ({ space, target, record: id })),
  );
  await inSlices(links, (slice) => tx.insertInto('links').values(slice));
}

async function purgeRecords(
  tx: LedgerDb,
  space: SpaceId,
  { records, recheckAt }: NonNullable<Change['purge']>,
  version: number,
): Promise<void> {
  await removeRowsOf(tx, 'links', space, records);
  await removeRowsOf(tx, 'outbox', space, records);
  await inSlices(
    records.map(({ id }) => id),
    (ids) => tx.deleteFrom('records').where('space', '=', space).where('id', 'in', ids),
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

async function removeRowsOf(
  tx: LedgerDb,
  table: 'links' | 'outbox',
  space: SpaceId,
  records: readonly LedgerRecord[],
): Promise<void> {
  await inSlices(
    records.map(({ id }) => id),
    (ids) => tx.deleteFrom(table).where('space', '=', space).where('record', 'in', ids),
  );
}

async function changeValues(tx: LedgerDb, space: SpaceId, change: Change, version: number): Promise<void> {
  const { addValues = [], holdValues, dropValues = [] } = change;
  const update = tx.updateTable('vault').where('space', '=', space);
  await inSlices(addValues, (entries) =>
    tx.insertInto('vault').values(entries.map((entry) => ({ ...entry, space, version, held_until: null }))),
  );
  if (holdValues) {
    await inSlices(holdValues.ids, (ids) =>
      update.set({ held_until: holdValues.until }).where('id', 'in', ids),
    );
  }
  await inSlices(dropValues, (ids) =>
    update.set({ value: null, held_until: null, version }).where('id', 'in', ids),
  );
}

async function addJobs(tx: LedgerDb, space: SpaceId, { jobs, leaseUntil }: Lease): Promise<void> {
  await inSlices(
    jobs.map(({ id, record, index }) => ({
      id,
      space,
      record,
      target: index,
      free_at: leaseUntil,
      leased: 1,
      late: 0,
    })),
    (rows) => tx.insertInto('outbox').values(rows),
  );
}
