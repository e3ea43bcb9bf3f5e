import { eventOf } from '../audit/events.js';
import { placeFor } from '../auth/permissions.js';
import type { RecallReply, RecallRequest } from '../contract/recall.js';
import type { Caller } from '../domain/access.js';
import { isLive, type Stored } from '../domain/records.js';
import { distinct, idsOf } from '../platform/lists.js';
import { step } from '../platform/steps.js';
import { fromIso, type Instant } from '../platform/time.js';
import { mayReveal } from '../records/present.js';
import { sessionIn } from '../records/read.js';
import type { RouterParts } from '../services.js';
import { shownIn } from '../sessions/sessions.js';
import { readWindow, type Window } from '../sessions/window.js';
import { blindFilter, readerOf } from '../vault/labels.js';
import { about, type OpenSpace } from '../vault/spaces.js';
import { explainRecall } from './explain.js';
import { presentRecall } from './present-recall.js';
import type { Profile } from './profile.js';
import type { Scope } from './query.js';
import { chooseRoute } from './route.js';
import { find, nothingFound, type Findings } from './search/find.js';

/** Mask, classify, search, add the profile, check against the ledger, pack. Stores nothing. */
export async function recall(
  parts: RouterParts,
  caller: Caller,
  request: RecallRequest,
): Promise<RecallReply> {
  const reveal = mayReveal(caller, request.reveal);
  const scope = await scopeOf(parts, caller, request);
  const lastTurns = async (): Promise<Window['messages']> =>
    (await windowOf(parts, caller, scope, request.sessionId, false))?.messages ?? [];
  const route = await step('route', () => chooseRoute(parts, scope, request, lastTurns), {
    describe: ({ intent }) => ({ 'memveil.intent': intent }),
  });
  const { intent, confidence, query } = route;
  const found = query ? await find(parts, caller, scope, { intent, query }, request) : nothingFound();
  const profile = await profileOf(parts, caller, scope, request);
  const window = await windowOf(parts, caller, scope, request.sessionId, reveal);
  if (window?.cacheFailed) found.degraded.add('cache');

  // Searching took time, in which an erasure may have been accepted, or a fact may have expired.
  const now = parts.clock();
  const hasOwn = query ?? window ?? profile[0];
  const spaces = [hasOwn && scope.own, query && scope.team].flatMap((space) => space ?? []);
  const live = new Map<OpenSpace, string[]>();
  for (const space of spaces) {
    if ((await parts.stores.ledger.spaces.get(space.id))?.fenced !== false) continue;
    const own = space === scope.own;
    const records = [...recordsIn(space, found), ...(own ? profile : [])];
    live.set(space, [
      ...(await stillThere(space, records, now)),
      ...(own && window ? idsOf(shownIn(window)) : []),
    ]);
  }

  const gathered = { own: scope.own, found, profile, window, shown: new Set([...live.values()].flat()) };
  const reply = await presentRecall(gathered, { ...request, reveal }, now);
  const returned = new Set([
    ...idsOf([...reply.facts, ...reply.memories, ...(window ? shownIn(window) : [])]),
    ...reply.used,
  ]);
  for (const [space, ids] of live) {
    const read = distinct(ids.filter((id) => returned.has(id)));
    await parts.audit.recordRead(eventOf(caller, 'recall', space.id, read, now), { reveal });
  }
  return {
    traceId: caller.traceId,
    explain: request.explain ? await explainRecall(parts, request.query, scope, route, found) : undefined,
    route: { intent, confidence, searched: [...found.searched] },
    ...reply,
  };
}

async function scopeOf(parts: RouterParts, caller: Caller, request: RecallRequest): Promise<Scope> {
  const { spaces, tenants, allowLists } = parts;
  const place = await placeFor(tenants, caller, request, 'read');
  const [own, team] = await Promise.all([
    place.user && spaces.find(place.user),
    place.team && spaces.find(place.team),
  ]);
  const policy = own?.policy ?? (await allowLists.policyOf(caller.tenant));
  return { place, policy, own, team: team && about(team, own) };
}

async function profileOf(
  parts: RouterParts,
  caller: Caller,
  { place, own }: Scope,
  { profile = true, filter = {}, asOf }: RecallRequest,
): Promise<Profile> {
  if (!own || !profile) return [];
  const now = parts.clock();
  const narrowed = blindFilter(own, filter, await sessionIn(parts, place, filter.sessionId));
  return parts.profiles.of(own, readerOf(own, caller, now), narrowed, fromIso(asOf));
}

/** A session that has ended is no longer working memory. */
async function windowOf(
  parts: RouterParts,
  { agent }: Caller,
  { place, own }: Scope,
  sessionId: string | undefined,
  reveal: boolean,
): Promise<Window | null> {
  const session = own && (await sessionIn(parts, place, sessionId));
  const window = own && session && (await readWindow(parts, { space: own, session, agent }, { reveal }));
  return window && window.endedAt === null ? window : null;
}

function recordsIn({ id }: OpenSpace, { memories, packed }: Findings): Stored[] {
  const turns = [...memories, ...packed.memories].filter(({ space }) => space.id === id);
  return [
    ...packed.facts.filter(({ space }) => space.id === id).map(({ record }) => record),
    ...turns.flatMap(({ record, question }) => (question ? [record, question] : [record])),
  ];
}

async function stillThere(space: OpenSpace, records: readonly Stored[], now: Instant): Promise<string[]> {
  return idsOf(await space.records.admit(records.filter((record) => isLive(record, now))));
}
