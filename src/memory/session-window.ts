import type { Blind } from '../domain/brands.js';
import { isMemory, isVisible, type MemoryRecord } from '../domain/records.js';
import { readerOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { MemoryParts } from './parts.js';

export interface InSession {
  space: OpenSpace;
  session: Blind | null;
  /** Who reads. */
  agent: string;
}

/** A session's last messages, oldest first. */
export async function lastInSession(
  { stores, clock }: MemoryParts,
  { space, session, agent }: InSession,
  limit: number,
): Promise<MemoryRecord[]> {
  if (session === null) return [];
  const reader = readerOf(space, agent, clock());
  const records = await stores.ledger.records.list(space.id, {
    of: 'memories',
    labels: [],
    session,
    liveAt: reader.now,
    newestFirst: true,
    limit,
  });
  return records
    .filter(isMemory)
    .filter((record) => isVisible(record, reader))
    .toReversed();
}
