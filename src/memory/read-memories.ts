import { eventOf } from '../audit/events.js';
import { userFor } from '../auth/permissions.js';
import type { Page } from '../contract/common.js';
import type { ListMemoriesQuery, Memory, ReadQuery } from '../contract/memories.js';
import type { Caller } from '../domain/access.js';
import { MemveilError } from '../domain/errors.js';
import { readCursor, takePage } from '../domain/paging.js';
import { isMemory, isVisible, type LedgerRecord } from '../domain/records.js';
import { blindFilter, readerOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { MemoryParts } from './parts.js';
import { mayReveal, presentMemory } from './present.js';

export async function listMemories(
  parts: MemoryParts,
  caller: Caller,
  query: ListMemoriesQuery,
): Promise<Page<Memory>> {
  const reveal = mayReveal(caller, query.reveal);
  const user = await userFor(parts.tenants, caller, query.userId);
  const space = await parts.spaces.find(user);
  if (!space) return { items: [], nextCursor: null };

  const found = await parts.stores.ledger.records.list(space.id, {
    ...blindFilter(space, { ...query, tags: query.tag === undefined ? [] : [query.tag] }, null),
    of: 'memories',
    liveAt: parts.clock(),
    session: (await parts.tenants.session(user, query.sessionId)) ?? undefined,
    newestFirst: query.order === 'newest',
    cursor: readCursor(query.cursor),
    limit: query.limit + 1,
  });
  const { rows, nextCursor } = takePage(found, query.limit);
  return { items: await show(parts, caller, space, rows, reveal), nextCursor };
}

export async function getMemory(
  parts: MemoryParts,
  caller: Caller,
  id: string,
  query: ReadQuery,
): Promise<Memory> {
  const reveal = mayReveal(caller, query.reveal);
  const space = await parts.spaces.find(await userFor(parts.tenants, caller, query.userId));
  const [memory] = space
    ? await show(parts, caller, space, await parts.stores.ledger.records.get(space.id, [id]), reveal)
    : [];
  if (!memory) throw new MemveilError('not_found', 'This user has no such memory.');
  return memory;
}

async function show(
  parts: MemoryParts,
  caller: Caller,
  space: OpenSpace,
  records: readonly LedgerRecord[],
  reveal: boolean,
): Promise<Memory[]> {
  const reader = readerOf(space, caller.agent, parts.clock());
  const visible = records.filter(isMemory).filter((record) => isVisible(record, reader));
  await parts.audit.recordRead(
    eventOf(
      caller,
      'memory.read',
      space.id,
      visible.map(({ id }) => id),
      reader.now,
    ),
    { reveal },
  );
  return visible.map((record) => presentMemory({ ...space, reveal, now: reader.now }, record));
}
