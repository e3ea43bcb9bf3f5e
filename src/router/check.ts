import type { RecallReply } from '../contract/recall.js';
import type { Caller } from '../domain/access.js';
import { eventsOfRead } from '../domain/audit.js';
import type { SpaceId } from '../domain/brands.js';
import { isLive, type Stored } from '../domain/records.js';
import { idsOf } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import { shownIn, type Window } from '../sessions/window.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Profile } from './profile.js';
import type { Route } from './route.js';
import type { Scope } from './scope.js';
import type { SearchResults } from './search/search-spaces.js';

/** What a recall has gathered, before it is checked. */
export interface Gathered {
  found: SearchResults;
  profile: Profile;
  window: Window | null;
}

/** For each space that was read, the records that may be shown. */
export type Checked = Map<OpenSpace, { id: string; owner?: SpaceId }[]>;

/** During the search, an erasure or a restriction may have begun, or a record may have expired. The ledger decides. */
export async function checkAgainstLedger(
  { stores }: Services,
  { own, team }: Scope,
  { query }: Route,
  { found, profile, window }: Gathered,
  now: Instant,
): Promise<Checked> {
  const hasOwn = query ?? window ?? profile[0];
  const checked: Checked = new Map();
  for (const space of [hasOwn && own, query && team].flatMap((read) => read ?? [])) {
    const stored = await stores.ledger.spaces.get(space.id);
    if (!stored || stored.fenced || stored.restrictedAt !== null) continue;
    const records = [...recordsIn(space, found), ...(space === own ? profile : [])];
    const live = await space.records.admit(records.filter((record) => isLive(record, now)));
    checked.set(space, [...live, ...(space === own && window ? shownIn(window) : [])]);
  }
  return checked;
}

/** Records the returned ids in the audit trail of each space. */
export async function auditRecall(
  { audit }: Services,
  caller: Caller,
  checked: Checked,
  { facts, memories, used }: Pick<RecallReply, 'facts' | 'memories' | 'used'>,
  { window, reveal, now }: { window: Window | null; reveal: boolean; now: Instant },
): Promise<void> {
  const returned = new Set([...idsOf([...facts, ...memories, ...(window ? shownIn(window) : [])]), ...used]);
  for (const [space, records] of checked) {
    const read = records.filter(({ id }) => returned.has(id));
    await audit.recordRead(eventsOfRead(caller, 'recall', space.id, read, now), { reveal });
  }
}

function recordsIn({ id }: OpenSpace, { memories, packed }: SearchResults): Stored[] {
  const turns = [...memories, ...packed.memories].filter(({ space }) => space.id === id);
  return [
    ...packed.facts.filter(({ space }) => space.id === id).map(({ record }) => record),
    ...turns.flatMap(({ record, question }) => (question ? [record, question] : [record])),
  ];
}
