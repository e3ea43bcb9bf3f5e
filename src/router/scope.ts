/** What a recall may read: its spaces, the standing profile and the session. */
import { placeFor } from '../auth/permissions.js';
import type { RecallRequest } from '../contract/recall.js';
import type { Detection } from '../detect/detector.js';
import { KnownValues } from '../detect/known-values/known-values.js';
import type { Caller, Place } from '../domain/access.js';
import { fromIso } from '../platform/time.js';
import type { Policy } from '../policy/policy.js';
import { sessionIn } from '../records/read.js';
import type { Services } from '../services.js';
import { readWindow, type Window } from '../sessions/window.js';
import { blindFilter, readerOf } from '../vault/labels.js';
import { aboutUser, type OpenSpace } from '../vault/spaces.js';
import type { Profile } from './profile.js';

/** The spaces that one recall searches. The team's space is opened with the user as its `owner`. */
export interface Scope {
  place: Place;
  policy: Policy;
  own: OpenSpace | null;
  team: OpenSpace | null;
  /** The user has a space, but it may not be read. */
  restricted: boolean;
}

export async function scopeOf(services: Services, caller: Caller, request: RecallRequest): Promise<Scope> {
  const { spaces, stores, tenants, allowLists } = services;
  const place = await placeFor(tenants, caller, request, 'read');
  const [own, team] = await Promise.all([
    place.user && spaces.find(place.user),
    place.team && spaces.find(place.team),
  ]);
  const policy = own?.policy ?? (await allowLists.policyOf(caller.tenant));
  const closed = place.user && !own ? await stores.ledger.spaces.find(place.user) : null;
  const restricted = closed !== null && closed.restrictedAt !== null;
  return { place, policy, own, team: team && aboutUser(team, own), restricted };
}

/** How a recall's query is masked: with the user's known values first, and then the team's. */
export function detectionFor({ tagger }: Services, { own, team, policy }: Scope): Detection {
  const [values = new KnownValues(), beside] = [own, team].flatMap((space) => space?.values ?? []);
  return { values, beside, policy, tagger };
}

export async function profileOf(
  services: Services,
  caller: Caller,
  { place, own }: Scope,
  { profile = true, filter = {}, asOf }: RecallRequest,
): Promise<Profile> {
  if (!own || !profile) return [];
  const now = services.clock();
  const narrowed = blindFilter(own, filter, await sessionIn(services, place, filter.sessionId));
  return services.profiles.of(own, readerOf(own, caller, now), narrowed, fromIso(asOf));
}

/** A session that has ended is no longer working memory. */
export async function windowOf(
  services: Services,
  { agent }: Caller,
  { place, own }: Scope,
  { sessionId, reveal = false }: Pick<RecallRequest, 'sessionId' | 'reveal'>,
): Promise<Window | null> {
  const session = own && (await sessionIn(services, place, sessionId));
  const window = own && session && (await readWindow(services, { space: own, session, agent }, { reveal }));
  return window && window.endedAt === null ? window : null;
}
