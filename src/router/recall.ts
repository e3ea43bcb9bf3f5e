import { eventOf } from '../audit/events.js';
import { userFor } from '../auth/permissions.js';
import type { RecallReply, RecallRequest } from '../contract/recall.js';
import type { Caller, User } from '../domain/access.js';
import type { Intent } from '../domain/intents.js';
import { isLive, type FactRecord } from '../domain/records.js';
import { fromIso } from '../domain/time.js';
import { numberedTokensIn } from '../domain/tokens.js';
import { termsOf } from '../language/terms.js';
import { isInUse } from '../memory/indexing.js';
import { mayReveal, presentFact, presentMemory } from '../memory/present.js';
import { lastInSession } from '../memory/session-window.js';
import { blindFilter, readerOf } from '../vault/labels.js';
import { maskKnown } from '../vault/masking.js';
import type { OpenSpace } from '../vault/spaces.js';
import { packContext } from './context.js';
import { searchFacts } from './facts.js';
import { searchHistory, type Found } from './history.js';
import type { Classification } from './intent.js';
import type { RouterParts } from './parts.js';
import { readQuestion } from './question.js';
import type { Search } from './search.js';

const SESSION_WINDOW = 10;

interface Findings extends Pick<Search, 'searched' | 'degraded'> {
  facts: FactRecord[];
  memories: Found[];
}

/** Classify, mask, search, check against the ledger, pack. Stores nothing. */
export async function recall(
  parts: RouterParts,
  caller: Caller,
  request: RecallRequest,
): Promise<RecallReply> {
  const reveal = mayReveal(caller, request.reveal);
  const user = await userFor(parts.tenants, caller, request.userId);
  const space = await parts.spaces.find(user);
  const route = await classify(parts, request, space);
  const { traceId } = caller;
  const nothing = {
    traceId,
    route: { ...route, searched: [] },
    facts: [],
    memories: [],
    session: [],
    context: '',
    degraded: [],
  };
  if (!space || (route.intent === 'none' && request.sessionId === undefined)) return nothing;

  const found = await searchByRoute(parts, caller, { user, space, intent: route.intent }, request);
  const sessionLabel = await parts.tenants.session(user, request.sessionId);
  const session = await lastInSession(
    parts,
    { space, session: sessionLabel, agent: caller.agent },
    SESSION_WINDOW,
  );

  // Searching took time, in which an erasure may have been accepted, or a fact may have expired.
  if ((await parts.stores.ledger.spaces.get(space.id))?.fenced !== false) return nothing;
  const view = { ...space, reveal, now: parts.clock() };
  const facts = found.facts.filter((record) => isLive(record, view.now));
  const ids = [...facts, ...found.memories.map(({ record }) => record), ...session].map(({ id }) => id);
  await parts.audit.recordRead(eventOf(caller, 'recall', space.id, ids, view.now), { reveal });

  const reply = {
    facts: facts.map((record) => presentFact(view, record)),
    memories: found.memories.map(({ record, signals, ...ranking }) => ({
      ...presentMemory(view, record),
      ...ranking,
      ...(request.explain && { explain: signals }),
    })),
    session: session.map((record) => presentMemory(view, record)),
    degraded: [...found.degraded],
  };
  return {
    traceId,
    route: { ...route, searched: [...found.searched] },
    ...reply,
    context: packContext(reply, request),
  };
}

/** Before it searches nothing, it makes sure that the query does not name what the memory knows. */
async function classify(
  parts: RouterParts,
  { intent, query }: RecallRequest,
  space: OpenSpace | null,
): Promise<Classification> {
  if (intent !== 'auto') return { intent, confidence: 1 };
  const guess = parts.classify(query);
  if (guess.intent !== 'none' || !space) return guess;
  if (numberedTokensIn(maskKnown(query, space)).length > 0) return parts.classify(query, 'value');

  const ifKnown = parts.classify(query, 'words');
  if (ifKnown.intent === 'none') return guess;
  const index = await parts.keywords.of(space);
  const terms = termsOf(query);
  return terms.length > 0 && terms.filter((term) => index.has(term)).length >= terms.length / 2
    ? ifKnown
    : guess;
}

async function searchByRoute(
  parts: RouterParts,
  caller: Caller,
  { user, space, intent }: { user: User; space: OpenSpace; intent: Intent },
  { query, topK, asOf, now, timeZone, filter = {}, minScore = 0 }: RecallRequest,
): Promise<Findings> {
  if (intent === 'none') return { facts: [], memories: [], searched: new Set(), degraded: new Set() };
  const question = await readQuestion(
    query,
    { ...space, tagger: parts.tagger },
    { now: fromIso(now) ?? parts.clock(), timeZone },
  );
  const reader = readerOf(space, caller.agent, parts.clock());
  const behind = await parts.stores.ledger.outbox.behind(space.id, reader.now);
  const search: Search = {
    space,
    reader,
    question,
    topK,
    searched: new Set(),
    degraded: new Set(behind.filter((index) => isInUse(parts, index))),
  };

  // A question about a period that is over asks what was true at its end.
  const validAt = fromIso(asOf) ?? Math.min(reader.now, (question.period?.until ?? Infinity) - 1);
  const { facts, complete } =
    intent === 'factual_recall' || asOf !== undefined
      ? await searchFacts(parts, search, validAt)
      : { facts: [], complete: false };
  if (intent === 'factual_recall' && complete && facts.length > 0) {
    if (parts.embedder?.problem()) search.degraded.add('vector');
    return { ...search, facts, memories: [] };
  }
  const blind = blindFilter(space, filter, await parts.tenants.session(user, filter.sessionId));
  return { ...search, facts, memories: await searchHistory(parts, search, blind, minScore) };
}
