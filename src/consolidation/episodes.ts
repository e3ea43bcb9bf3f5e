import type { SpaceId } from '../domain/brands.js';
import {
  isMemory,
  WRITTEN_KINDS,
  type MemoryRecord,
  type OpenMemory,
  type Stored,
} from '../domain/records.js';
import { pause } from '../platform/pause.js';
import type { Instant } from '../platform/time.js';
import type { Policy } from '../policy/policy.js';
import type { Change } from '../stores/ledger/port.js';
import { openMemory } from '../vault/bodies.js';
import type { OpenSpace } from '../vault/spaces.js';

export interface Episode extends OpenMemory {
  record: Stored<MemoryRecord>;
}

/** Only this many of the newest episodes are compared. */
const MOST_EPISODES = 5000;
const PAGE = 250;

/** Excludes small talk, versioned memories, and memories with an explicit expiry. */
function isEpisode({ record, body }: OpenMemory): boolean {
  const isPlain = record.kind !== 'procedure' && body.title === undefined && body.document === undefined;
  return isPlain && record.status === 'active' && record.retention !== 'transient' && !record.explicitExpiry;
}

/**
 * How many episodes a write adds to the backlog. They are counted only if the policy schedules consolidation.
 */
export function episodesAmong(
  { consolidation }: Policy,
  fresh: readonly OpenMemory[],
  at: Instant,
): Change['episodes'] {
  const count =
    (consolidation.afterEpisodes ?? consolidation.every) === undefined ? 0 : fresh.filter(isEpisode).length;
  return count > 0 ? { count, at } : undefined;
}

/** The newest episodes, in the order in which they were written. */
export async function episodesOf(
  space: OpenSpace,
  now: Instant,
  owners: readonly SpaceId[] | undefined,
): Promise<Episode[]> {
  const episodes: Episode[] = [];
  const query = { kinds: WRITTEN_KINDS, labels: [], liveAt: now, owners, newestFirst: true, limit: PAGE };
  for await (const page of space.records.pages(query)) {
    episodes.push(
      ...page
        .filter(isMemory)
        .map((record) => ({ record, body: openMemory(space, record) }))
        .filter(isEpisode),
    );
    if (episodes.length >= MOST_EPISODES) break;
    await pause();
  }
  return episodes.toReversed();
}
