import type { SpaceId } from '../../../domain/brands.js';
import { distinct, itemAt } from '../../../domain/lists.js';
import { isFact, type Stored } from '../../../domain/records.js';
import { COUNT, inSlices } from '../../sql/database.js';
import type { RecordQuery, RecordTable } from '../port.js';
import { mayBePurged, recordIsLive } from './conditions.js';
import { fromRow } from './record-rows.js';
import type { LedgerDb } from './schema.js';

export function recordTable(db: LedgerDb, bulk: LedgerDb): RecordTable {
  const inSpace = (space: SpaceId) => db.selectFrom('records').selectAll().where('space', '=', space);

  async function get(space: SpaceId, ids: readonly string[]): Promise<Stored[]> {
    return (await inSlices(distinct(ids), (slice) => inSpace(space).where('id', 'in', slice))).map(fromRow);
  }

  async function list(space: SpaceId, query: RecordQuery): Promise<Stored[]> {
    const { session, after, before, validAt, cursor, newestFirst } = query;
    let select = inSpace(space)
      .where('subject', query.of === 'facts' ? 'is not' : 'is', null)
      .where(recordIsLive(query.liveAt));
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
    if (cursor !== undefined) select = select.where('seq', newestFirst ? '<' : '>', cursor);
    const rows = await select
      .orderBy('seq', newestFirst ? 'desc' : 'asc')
      .limit(query.limit)
      .execute();
    return rows.map(fromRow);
  }

  return {
    get,
    list,

    async bySourceKey(space, keys) {
      return (await inSlices(keys, (slice) => inSpace(space).where('source_key', 'in', slice))).map(fromRow);
    },

    async about(space, subject) {
      return (await inSpace(space).where('subject', '=', subject).execute()).map(fromRow).filter(isFact);
    },

    async derivedFrom(space, sourceIds) {
      const links = await inSlices(sourceIds, (slice) =>
        db.selectFrom('links').select('record').where('space', '=', space).where('target', 'in', slice),
      );
      const derived = await get(
        space,
        links.map((link) => link.record),
      );
      const wanted = new Set(sourceIds);
      return derived.filter((record) => record.sources.some((source) => wanted.has(source.id)));
    },

    async changedSince(space, version, limit) {
      const rows = await inSpace(space)
        .where('version', '>', version)
        .orderBy('version')
        .limit(limit)
        .execute();
      return rows.map(fromRow);
    },

    async *pages(space, size) {
      for (let after = 0; ;) {
        const rows = await inSpace(space).where('seq', '>', after).orderBy('seq').limit(size).execute();
        if (rows.length > 0) yield rows.map(fromRow);
        if (rows.length < size) return;
        after = itemAt(rows, size - 1).seq;
      }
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
