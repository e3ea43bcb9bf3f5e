import type { Page, ReadQuery } from '../contract/common.js';
import type { Event, ListEventsQuery, ListMemoriesQuery, Memory } from '../contract/memories.js';
import type { Caller } from '../domain/access.js';
import { EMPTY_PAGE } from '../domain/paging.js';
import {
  isMemory,
  isVisible,
  MEMORY_KINDS,
  PUBLISHED,
  WITH_EARLIER_VERSIONS,
  type MemoryRecord,
} from '../domain/records.js';
import { presentMemoriesAndFacts } from '../records/kinds.js';
import { presentMemories, presentMemory } from '../records/kinds/memory.js';
import { beginRead, findRecord, listPage, sessionIn, type SpaceRead } from '../records/read.js';
import type { Services } from '../services.js';
import type { RecordQuery } from '../stores/ledger/port.js';
import { blindFilter } from '../vault/labels.js';

export function listMemories(
  services: Services,
  caller: Caller,
  query: ListMemoriesQuery,
): Promise<Page<Memory>> {
  return listPage(services, caller, query, {
    action: 'memory.read',
    async find(read, { cursor }) {
      const narrowed = await recordQueryOf(services, read, query);
      const { labels, session, after, before } = narrowed;
      return read.view.records.page({
        ...narrowed,
        kinds: query.kind === undefined ? MEMORY_KINDS : [query.kind],
        statuses: query.history ? WITH_EARLIER_VERSIONS : PUBLISHED,
        // A filter may match a near-duplicate and miss the memory that it was merged into.
        unmerged: !query.history && labels.length === 0 && (session ?? after ?? before) === undefined,
        cursor,
      });
    },
    present: presentMemories,
  });
}

export async function getMemory(
  services: Services,
  caller: Caller,
  id: string,
  query: ReadQuery,
): Promise<Memory> {
  const { read, record } = await findRecord<MemoryRecord>(services, caller, query, {
    id,
    what: 'memory',
    is: isMemory,
    statuses: WITH_EARLIER_VERSIONS,
  });
  await read.audit('memory.read', [record]);
  return presentMemory(read.view, record);
}

/** Lists events by when they happened, not by when they were written. Each event comes with its causes. */
export async function listEvents(
  services: Services,
  caller: Caller,
  query: ListEventsQuery,
): Promise<Page<Event>> {
  const read = await beginRead(services, caller, query);
  if (!read) return EMPTY_PAGE;
  const { view, reader } = read;
  const [cursor, cursorAt] = query.cursor?.split('.').map(Number) ?? [];
  const { rows, nextCursor } = await view.records.page({
    ...(await recordQueryOf(services, read, query)),
    kinds: ['event'],
    cursor,
    byTime: { cursorAt },
  });
  const events = await presentMemories(view, rows);
  const causes = (await view.records.get(events.flatMap((event) => event.causes ?? []))).filter((record) =>
    isVisible(record, reader, WITH_EARLIER_VERSIONS),
  );
  await read.audit('memory.read', [...rows, ...causes]);

  const { memories, facts } = await presentMemoriesAndFacts(view, causes);
  const shown = new Map([...memories, ...facts].map((cause) => [cause.id, cause]));
  const items = events.map((event) => ({
    ...event,
    causedBy: (event.causes ?? []).flatMap((id) => shown.get(id) ?? []),
  }));
  return { items, nextCursor };
}

async function recordQueryOf(
  services: Services,
  { place, view, query: readable }: SpaceRead,
  query: ListEventsQuery & Pick<ListMemoriesQuery, 'title'>,
): Promise<Omit<RecordQuery, 'kinds'>> {
  const { tag, sessionId, order, limit } = query;
  return {
    ...readable,
    ...blindFilter(view, { ...query, kind: undefined, tags: tag === undefined ? [] : [tag] }, null),
    session: (await sessionIn(services, place, sessionId)) ?? undefined,
    newestFirst: order === 'newest',
    limit,
  };
}
