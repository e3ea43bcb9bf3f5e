import { sql } from 'kysely';
import type { Blind, SpaceId } from '../../../domain/brands.js';
import { monthOf } from '../../../domain/cases.js';
import { isMemory, isStored, type LedgerRecord } from '../../../domain/records.js';
import { distinct } from '../../../platform/lists.js';
import type { Instant } from '../../../platform/time.js';
import { Conflict, inSlices, MUST_MATCH, type SqlDatabase } from '../../sql/database.js';
import { inserting, prepared } from '../../sql/prepared.js';
import { versionAfter, type Change, type Lease, type Space } from '../port.js';
import { VERSIONS_BETWEEN_SEGMENTS } from '../port/segments.js';
import { putRecords, removeRecords } from './change-records.js';
import { FENCE, type LedgerDb, type LedgerSchema } from './schema.js';
import { appendAudit } from './tables/audit.js';
import { insertCase } from './tables/cases.js';
import { insertRequest } from './tables/requests.js';
import { removeSegmentsOf } from './tables/segments.js';
import { queueForJournal } from './tables/unjournaled.js';
import { queueWebhooks } from './tables/webhooks.js';

export function commit(
  database: SqlDatabase<LedgerSchema>,
  space: Pick<Space, 'id' | 'version'>,
  change: Change,
): Promise<boolean> {
  return unlessConflict(
    database.transact(async (tx) => {
      await apply(tx, space, change);
      await appendAudit(tx, change.audit ?? []);
    }),
  );
}

export async function unlessConflict(transaction: Promise<void>): Promise<boolean> {
  try {
    await transaction;
    return true;
  } catch (error) {
    if (error instanceof Conflict) return false;
    throw error;
  }
}

interface Swap {
  id: SpaceId;
  before: number;
  version: number;
  /** The number and the time of the new episodes, if any. */
  count: number;
  at: Instant | null;
  /** 1 if the space's segments fall due. */
  due: number;
}

const compareAndSwap = prepared((tx: LedgerDb, { id, before, version, count, at, due }: Swap) =>
  tx
    .updateTable('spaces')
    .set({
      version,
      episodes: sql`episodes + ${count}`,
      episodes_since: sql`coalesce(episodes_since, ${at})`,
      segments_due: sql`segments_due + ${due}`,
    })
    .where('id', '=', id)
    .where('version', '=', before)
    .where('fenced', '=', FENCE.open)
    .returning(MUST_MATCH),
);

/** Does all of a change except for its audit entries, which must come last in the transaction. */
export async function apply(
  tx: LedgerDb,
  space: Pick<Space, 'id' | 'version'>,
  change: Change,
): Promise<void> {
  const { put = [], addValues = [], dropValues = [], episodes } = change;
  const version = versionAfter(space, change);

  // The compare-and-swap that checks the fence, and in PostgreSQL also locks the space.
  const { count = 0, at = null } = episodes ?? {};
  const swapped = await compareAndSwap(tx, {
    id: space.id,
    before: space.version,
    version,
    count,
    at,
    due: Number(makesSegmentsDue(space, change)),
  });
  if (swapped.rows.length === 0) throw new Conflict();
  const marks = {
    ...(addValues.length + dropValues.length > 0 && { vault_version: version }),
    ...(episodes === null && { episodes: 0, episodes_since: null }),
  };
  if (Object.keys(marks).length > 0)
    await tx.updateTable('spaces').set(marks).where('id', '=', space.id).execute();
  const users = usersOf(space.id, put);
  await checkOwners(tx, users, 'fenced');
  await checkOwners(tx, usersOf(space.id, change.purge?.records ?? []), 'held');
  if (change.request && !(await insertRequest(tx, space.id, change.request))) throw new Conflict();

  await removeSegmentsOf(tx, space.id, [...put, ...(change.purge?.records ?? [])]);
  // First, so that a new record can take the source key of a purged one.
  if (change.purge) await removeRecords(tx, space.id, change.purge, version);
  await putRecords(tx, space.id, put, space.version + 1);
  await changeValues(tx, space.id, change, version);
  const own = change.session ? [{ session: change.session, endedAt: change.sessionEndedAt }] : [];
  for (const { session, endedAt } of [...own, ...(change.sessions ?? [])]) {
    await noteSession(tx, space.id, session, endedAt);
    // Erasing any of these users must close the session too.
    for (const user of users) await noteSession(tx, user, session, undefined);
  }
  if (change.moveJobs) await moveJobs(tx, space.id, change.moveJobs);
  if (change.index) await addJobs(tx, space.id, change.index);
  if (change.queue) await addJobs(tx, space.id, { jobs: change.queue, leaseUntil: 0 });
  await queueForJournal(tx, change.journal);
  await queueWebhooks(tx, change.webhooks ?? []);
  if (change.case) await insertCase(tx, change.case);
  if (change.expired) await countExpired(tx, change.expired);
}

/** They fall due after enough new records, and when one of them may have been removed or outdated. */
function makesSegmentsDue(space: Pick<Space, 'version'>, change: Change): boolean {
  const { put = [], purge, dropValues = [], rereads = false } = change;
  const [before, after] = [space.version, versionAfter(space, change)].map((version) =>
    Math.floor(version / VERSIONS_BETWEEN_SEGMENTS),
  );
  const rewritten = [...put.filter(isStored), ...(purge?.records ?? [])];
  return rereads || dropValues.length > 0 || before !== after || rewritten.some(isMemory);
}

async function countExpired(
  tx: LedgerDb,
  { tenant, count, at }: NonNullable<Change['expired']>,
): Promise<void> {
  await tx
    .insertInto('expiries')
    .values({ tenant, month: monthOf(at), count })
    .onConflict((conflict) =>
      conflict
        .columns(['tenant', 'month'])
        .doUpdateSet((eb) => ({ count: eb('expiries.count', '+', count) })),
    )
    .execute();
}

/** The spaces of the users whom a team's records are about. */
function usersOf(space: SpaceId, records: readonly LedgerRecord[]): SpaceId[] {
  return distinct(records.map(({ owner }) => owner)).filter((owner) => owner !== space);
}

/** Locks the owners' rows, so that an erasure or a hold happens entirely before or after this commit. */
async function checkOwners(
  tx: LedgerDb,
  owners: readonly SpaceId[],
  mustNotBe: 'fenced' | 'held',
): Promise<void> {
  for (const owner of owners.toSorted()) {
    const matched = await tx
      .updateTable('spaces')
      .set({ [mustNotBe]: 0 })
      .where('id', '=', owner)
      .where(mustNotBe, '=', 0)
      .returning(MUST_MATCH)
      .executeTakeFirst();
    if (!matched) throw new Conflict();
  }
}

const addSession = prepared((tx: LedgerDb, row: LedgerSchema['sessions']) =>
  tx
    .insertInto('sessions')
    .values(row)
    .onConflict((conflict) => conflict.doNothing()),
);

async function noteSession(
  tx: LedgerDb,
  space: SpaceId,
  session: Blind,
  endedAt: Change['sessionEndedAt'],
): Promise<void> {
  await addSession(tx, { space, session, ended_at: null });
  if (endedAt === undefined) return;
  await tx
    .updateTable('sessions')
    .set({ ended_at: endedAt })
    .where('space', '=', space)
    .where('session', '=', session)
    .execute();
}

async function changeValues(tx: LedgerDb, space: SpaceId, change: Change, version: number): Promise<void> {
  const { addValues = [], keepValues, dropValues = [], sent } = change;
  const update = () => tx.updateTable('vault').where('space', '=', space);
  await inSlices(addValues, (entries) =>
    tx
      .insertInto('vault')
      .values(entries.map((entry) => ({ ...entry, space, version, held_until: null })))
      .onConflict((conflict) =>
        conflict.columns(['space', 'id']).doUpdateSet((eb) => ({ token: eb.ref('excluded.token'), version })),
      ),
  );
  if (keepValues) {
    await inSlices(keepValues.ids, (ids) =>
      update().set({ held_until: keepValues.until }).where('id', 'in', ids),
    );
  }
  await inSlices(dropValues, (ids) =>
    update().set({ value: null, held_until: null, version }).where('id', 'in', ids),
  );
  if (!sent) return;
  const { sender, until } = sent;
  await inSlices(sent.ids, (ids) =>
    tx
      .insertInto('sent_values')
      .values(ids.map((value) => ({ space, sender, value, until })))
      .onConflict((conflict) => conflict.columns(['space', 'sender', 'value']).doUpdateSet({ until })),
  );
}

async function moveJobs(
  tx: LedgerDb,
  space: SpaceId,
  { from, to }: NonNullable<Change['moveJobs']>,
): Promise<void> {
  await tx
    .updateTable('outbox')
    .set({ record: to })
    .where('space', '=', space)
    .where('record', '=', from)
    .execute();
}

const insertJobs = inserting((tx: LedgerDb, rows: LedgerSchema['outbox'][]) =>
  tx.insertInto('outbox').values(rows),
);

async function addJobs(tx: LedgerDb, space: SpaceId, { jobs, leaseUntil }: Lease): Promise<void> {
  await insertJobs(
    tx,
    jobs.map(({ id, record, index }) => ({
      id,
      space,
      record,
      target: index,
      free_at: leaseUntil,
      leased: 1,
      late: 0,
    })),
  );
}
