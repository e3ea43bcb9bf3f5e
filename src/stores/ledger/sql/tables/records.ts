import { sql, type SqlBool } from 'kysely';
import type { SpaceId } from '../../../../domain/brands.js';
import { isFact, isMemory, MEMORY_KINDS, type Stored } from '../../../../domain/records.js';
import { distinct, itemAt } from '../../../../platform/lists.js';
import { COUNT, inSlices } from '../../../sql/database.js';
import { prepared, preparedOver } from '../../../sql/prepared.js';
import type { RecordQuery, RecordTable, SeqRange } from '../../port.js';
import { IS_ABOUT_A_USER, mayBePurged, recordIsFor, recordIsLive } from '../conditions.js';
import { fromRow } from '../record-rows.js';
import type { LedgerDb } from '../schema.js';

const recordsIn = (db: LedgerDb, space: SpaceId) =>
  db.selectFrom('records').selectAll().where('space', '=', space);

const withIds = preparedOver((db: LedgerDb, { space }: { space: SpaceId }, ids: string[]) =>
  recordsIn(db, space).where('id', 'in', ids),
);
const linkingTo = preparedOver((db: LedgerDb, { space }: { space: SpaceId }, targets: string[]) =>
  recordsIn(db, space).where(
    'id',
    'in',
    db.selectFrom('links').select('record').where('space', '=', space).where('target', 'in', targets),
  ),
);
const changedSince = prepared(
  (db: LedgerDb, { space, version, limit }: { space: SpaceId; version: number; limit: number }) =>
    recordsIn(db, space).where('version', '>', version).orderBy('version').limit(limit),
);
const memoriesIn = prepared(
  (db: LedgerDb, { space, after, last, limit }: SeqRange & { space: SpaceId; limit: number }) =>
    recordsIn(db, space)
      .where('seq', '>', after)
      .where('seq', '<=', last)
      .where('kind', 'in', MEMORY_KINDS)
      .orderBy('seq')
      .limit(limit),
);

export function recordTable(db: LedgerDb, bulk: LedgerDb): RecordTable {
  const inSpace = (space: SpaceId) => recordsIn(db, space);

  async function get(space: SpaceId, ids: readonly string[]): Promise<Stored[]> {
    return (await withIds(db, { space }, distinct(ids))).map(fromRow);
  }

  async function list(space: SpaceId, query: RecordQuery): Promise<Stored[]> {
    const { kinds, agent, owners, statuses, session, after, before, validAt, cursor, newestFirst, byTime } =
      query;
    if (owners?.length === 0) return [];
    let select = inSpace(space).where('kind', 'in', kinds).where(recordIsLive(query.liveAt));
    // The partial index on `kind` excludes messages, which are most records. This condition lets the query use it.
    if (!kinds.includes('message')) select = select.where(sql<SqlBool>`kind <> 'message'`);
    if (agent !== undefined) select = select.where(recordIsFor(agent));
    if (owners !== undefined) select = select.where('owner', 'in', owners);
    if (statuses !== undefined) select = select.where('status', 'in', statuses);
    if (query.unmerged) {
      select = select.where(sql<SqlBool>`(merged_into is null or not exists (
        select 1 from records kept
        where kept.space = records.space and kept.id = records.merged_into and ${recordIsLive(query.liveAt, 'kept')}
      ))`);
    }
    if (query.mergedInto !== undefined) select = select.where('merged_into', '=', query.mergedInto);
    // A label is hex, so it holds nothing that LIKE would take for a wildcard.
    for (const label of query.labels) select = select.where('labels', 'like', `%"${label}"%`);
    if (session !== undefined) select = select.where('session', '=', session);
    if (after !== undefined) select = select.where('at', '>=', after);
    if (before !== undefined) select = select.where('at', '<', before);
    if (validAt !== undefined) {
      select = select
        .where('valid_from', '<=', validAt)
        .where((eb) => eb('valid_until', 'is', null).or('valid_until', '>', validAt));
    }
    const [beyond, direction] = newestFirst ? (['<', 'desc'] as const) : (['>', 'asc'] as const);
    if (cursor !== undefined) {
      select = byTime
        ? select.where(sql<SqlBool>`(at, seq) ${sql.raw(beyond)} (${byTime.cursorAt}, ${cursor})`)
        : select.where('seq', beyond, cursor);
    }
    if (byTime) select = select.orderBy('at', direction);
    return (await select.orderBy('seq', direction).limit(query.limit).execute()).map(fromRow);
  }

  async function linkedTo(space: SpaceId, targets: readonly string[]): Promise<Stored[]> {
    // A long list is read in slices, and a record may link into several.
    const rows = new Map((await linkingTo(db, { space }, targets)).map((row) => [row.id, row]));
    return Array.from(rows.values(), fromRow);
  }

  return {
    get,
    list,
    using: linkedTo,

    async derivedFrom(space, sourceIds) {
      const wanted = new Set(sourceIds);
      return (await linkedTo(space, sourceIds)).filter(({ sources }) =>
        sources.some(({ id }) => wanted.has(id)),
      );
    },

    async bySourceKey(space, keys) {
      return (await inSlices(keys, (slice) => inSpace(space).where('source_key', 'in', slice))).map(fromRow);
    },

    async factsAbout(space, subject) {
      return (await inSpace(space).where('subject', '=', subject).execute()).map(fromRow).filter(isFact);
    },

    async changedSince(space, version, limit) {
      return (await changedSince(db, { space, version, limit })).rows.map(fromRow);
    },

    async memoriesIn(space, { after, last }, limit) {
      return (await memoriesIn(db, { space, after, last, limit })).rows.map(fromRow).filter(isMemory);
    },

    async *pages(space, size, owner) {
      let wanted = inSpace(space);
      if (owner !== undefined) wanted = wanted.where('owner', '=', owner);
      if (owner !== undefined && owner !== space) wanted = wanted.where(IS_ABOUT_A_USER);
      for (let after = 0; ;) {
        const rows = await wanted.where('seq', '>', after).orderBy('seq').limit(size).execute();
        if (rows.length > 0) yield rows.map(fromRow);
        if (rows.length < size) return;
        after = itemAt(rows, size - 1).seq;
      }
    },

    async countByKind(space, now) {
      const live = db.selectFrom('records').where('space', '=', space).where(recordIsLive(now));
      const rows = await live.select(['kind', COUNT]).groupBy('kind').execute();
      return new Map(rows.map(({ kind, count }) => [kind, count]));
    },

    async backlog(now) {
      const due = bulk.selectFrom('records').where('due_at', '<=', now).where(mayBePurged('records'));
      return due
        .select((eb) => [COUNT, eb.fn.min<number | null>('due_at').as('since')])
        .executeTakeFirstOrThrow();
    },

    due: (now, limit, except) =>
      db
        .selectFrom('records')
        .select(['space', 'id'])
        .where('due_at', '<=', now)
        .where(mayBePurged('records', except))
        .orderBy('due_at')
        .limit(limit)
        .execute(),
  };
}
