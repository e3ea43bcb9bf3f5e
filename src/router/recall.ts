import { eventOf } from '../audit/events.js';
import { userFor } from '../auth/permissions.js';
import type { RecallReply, RecallRequest } from '../contract/recall.js';
import type { Caller, User } from '../domain/access.js';
import type { Intent } from '../domain/intents.js';
import { isMemory, isVisible, type FactRecord, type MemoryRecord } from '../domain/records.js';
import { fromIso } from '../domain/time.js';
import { isInUse } from '../memory/indexing.js';
import { blindFilter, readerOf } from '../memory/labels.js';
import { mayReveal, presentFact, presentMemory } from '../memory/present.js';
import { maskQuery } from '../vault/masking.js';
import type { OpenSpace } from '../vault/spaces.js';
import { packContext } from './context.js';
import { searchFacts } from './facts.js';
import { searchHistory, type Found } from './history.js';
import type { RouterParts } from './parts.js';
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
  const route =
    request.intent === 'auto' ? parts.classify(request.query) : { intent: request.intent, confidence: 1 };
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
  if (route.intent === 'none' && request.sessionId === undefined) return nothing;

  const space = await parts.spaces.find(user);
  if (!space) return nothing;
  const found = await searchByRoute(parts, caller, { user, space, intent: route.intent }, request);
  const session = await sessionWindow(parts, caller, { user, space }, request.sessionId);

  // Searching took time, in which an erasure may have been accepted.
  if ((await parts.stores.ledger.spaces.get(space.id))?.fenced !== false) return nothing;
  const view = { ...space, reveal, now: parts.clock() };
  const ids = [...found.facts, ...found.memories.map(({ record }) => record), ...session].map(({ id }) => id);
  await parts.audit.recordRead(eventOf(caller, 'recall', space.id, ids, view.now), { reveal });

  const reply = {
    facts: found.facts.map((record) => presentFact(view, record)),
    memories: found.memories.map(({ record, ...ranking }) => ({
      ...presentMemory(view, record),
      ...ranking,
    })),
    session: session.map((record) => presentMemory(view, record)),
    degraded: [...found.degraded],
  };
  return {
    traceId,
    route: { ...route, searched: [...found.searched] },
    ...reply,
    context: packContext(reply, request.maxTokens),
  };
}

async function searchByRoute(
  parts: RouterParts,
  caller: Caller,
  { user, space, intent }: { user: User; space: OpenSpace; intent: Intent },
  request: RecallRequest,
): Promise<Findings> {
  if (intent === 'none') return { facts: [], memories: [], searched: new Set(), degraded: new Set() };
  const reader = readerOf(space, caller.agent, parts.clock());
  const behind = await parts.stores.ledger.outbox.behind(space.id, reader.now);
  const search: Search = {
    space,
    reader,
    query: await maskQuery(request.query, { ...space, tagger: parts.tagger }),
    topK: request.topK,
    searched: new Set(),
    degraded: new Set(behind.filter((index) => isInUse(parts, index))),
  };

  const facts =
    intent === 'factual_recall' ? await searchFacts(parts, search, fromIso(request.asOf) ?? reader.now) : [];
  if (facts.length > 0) {
    if (parts.embedder?.problem()) search.degraded.add('vector');
    return { ...search, facts, memories: [] };
  }
  const { filter = {}, minScore = 0 } = request;
  const blind = blindFilter(space, filter, await parts.tenants.session(user, filter.sessionId));
  return { ...search, facts, memories: await searchHistory(parts, search, blind, minScore) };
}

/** A session's last messages, oldest first. */
async function sessionWindow(
  parts: RouterParts,
  caller: Caller,
  { user, space }: { user: User; space: OpenSpace },
  sessionId: string | undefined,
): Promise<MemoryRecord[]> {
  const session = await parts.tenants.session(user, sessionId);
  if (session === null) return [];
  const reader = readerOf(space, caller.agent, parts.clock());
  const query = {
    of: 'memories',
    labels: [],
    session,
    liveAt: reader.now,
    newestFirst: true,
    limit: SESSION_WINDOW,
  } as const;
  const records = await parts.stores.ledger.records.list(space.id, query);
  return records
    .filter(isMemory)
    .filter((record) => isVisible(record, reader))
    .toReversed();
}
