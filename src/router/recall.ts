import { eventOf } from '../audit/events.js';
import { placeFor } from '../auth/permissions.js';
import type { RecallReply, RecallRequest } from '../contract/recall.js';
import type { Caller, Place } from '../domain/access.js';
import { distinct, idsOf, itemAt } from '../domain/lists.js';
import { isLive, type Stored } from '../domain/records.js';
import { step } from '../domain/steps.js';
import type { Instant } from '../domain/time.js';
import { numberedTokensIn } from '../domain/tokens.js';
import { tellingTerms } from '../language/extract.js';
import { termsOf } from '../language/terms.js';
import { mayReveal, presentFacts, presentMemory } from '../memory/present.js';
import { sessionIn } from '../memory/reading.js';
import { shownIn } from '../memory/sessions/sessions.js';
import { readWindow, type Window } from '../memory/sessions/window.js';
import { maskKnown } from '../vault/masking.js';
import { about, type OpenSpace } from '../vault/spaces.js';
import { packContext } from './context.js';
import { explainRecall } from './explain.js';
import { find, type Findings, type Scope } from './find.js';
import type { Classification } from './intent.js';
import type { RouterParts } from './parts.js';

/** Classify, mask, search, check against the ledger, pack. Stores nothing. */
export async function recall(
  parts: RouterParts,
  caller: Caller,
  request: RecallRequest,
): Promise<RecallReply> {
  const reveal = mayReveal(caller, request.reveal);
  const scope = await scopeOf(parts, await placeFor(parts.tenants, caller, request, 'read'));
  const route = await step('route', () => classify(parts, request, scope), {
    describe: ({ intent }) => ({ 'memveil.intent': intent }),
  });
  const found = await find(parts, caller, scope, route.intent, request);
  const window = await windowOf(parts, caller, scope, request.sessionId, reveal);
  if (window?.cacheFailed) found.degraded.add('cache');

  // Searching took time, in which an erasure may have been accepted, or a fact may have expired.
  const now = parts.clock();
  const spaces = route.intent === 'none' ? [window?.space] : [scope.own, scope.team];
  const shown = new Set<string>();
  for (const space of spaces.filter((open) => open !== null && open !== undefined)) {
    const ids = await stillThere(parts, space, found, window, now);
    if (!ids) continue;
    await parts.audit.recordRead(eventOf(caller, 'recall', space.id, ids, now), { reveal });
    for (const id of ids) shown.add(id);
  }
  const isShown = ({ record }: { record: Stored }): boolean => shown.has(record.id);

  const reply = {
    facts: await Promise.all(
      found.facts.filter(isShown).map(async ({ space, record }) => ({
        ...itemAt(await presentFacts({ ...space, reveal, now }, [record]), 0),
        revision: record.version,
      })),
    ),
    memories: found.memories.filter(isShown).map(({ space, record, signals, ...ranking }) => ({
      ...presentMemory({ ...space, reveal, now }, record),
      ...ranking,
      revision: record.version,
      ...(request.explain && { explain: signals }),
    })),
    session: window?.messages.filter(({ id }) => shown.has(id)) ?? [],
    sessionSummary: (window?.summary && shown.has(window.summary.id) && window.summary.text) || undefined,
    degraded: [...found.degraded],
  };
  return {
    traceId: caller.traceId,
    explain: request.explain
      ? await explainRecall(parts, { ...caller, ...request }, scope, route, found)
      : undefined,
    route: { intent: route.intent, confidence: route.confidence, searched: [...found.searched] },
    ...reply,
    context: packContext(reply, request),
  };
}

async function scopeOf({ spaces }: RouterParts, place: Place): Promise<Scope> {
  const [own, team] = await Promise.all([
    place.user && spaces.find(place.user),
    place.team && spaces.find(place.team),
  ]);
  return { place, own, team: team && about(team, own) };
}

/** Before it searches nothing, it makes sure that the query does not name what the memory knows. */
async function classify(
  parts: RouterParts,
  { intent, query }: RecallRequest,
  { own, team }: Scope,
): Promise<Classification> {
  if (intent !== 'auto') return { intent, confidence: 1 };
  const given = parts.classify(query);
  const guess = given();
  if (guess.intent !== 'none') return guess;
  // A team's knowledge is about the world, so any question may be for it.
  if (team && tellingTerms(query).size > 0) return given('value');
  if (!own) return guess;
  if (numberedTokensIn(maskKnown(query, own)).length > 0) return given('value');

  const ifKnown = given('words');
  if (ifKnown.intent === 'none') return guess;
  const index = await parts.keywords.of(own);
  const terms = termsOf(query);
  return terms.length > 0 && terms.filter((term) => index.has(term)).length >= terms.length / 2
    ? ifKnown
    : guess;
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

/** The ids of what was found in a space and may still be returned. Null if the space is being erased. */
async function stillThere(
  { stores }: RouterParts,
  space: OpenSpace,
  { facts, memories }: Findings,
  window: Window | null,
  now: Instant,
): Promise<string[] | null> {
  if ((await stores.ledger.spaces.get(space.id))?.fenced !== false) return null;
  const records = [...facts, ...memories]
    .filter((item) => item.space.id === space.id)
    .map(({ record }) => record);
  const live = await space.records.admit(records.filter((record) => isLive(record, now)));
  return distinct(idsOf([...live, ...(window?.space.id === space.id ? shownIn(window) : [])]));
}
