import type { RecallRequest } from '../../contract/recall.js';
import type { Caller } from '../../domain/access.js';
import type { Intent } from '../../domain/intents.js';
import { DEFAULT_TOP_K } from '../../domain/limits.js';
import type { FactRecord, Stored } from '../../domain/records.js';
import { scaledSignals } from '../../domain/signals.js';
import { isInUse } from '../../indexing/outbox.js';
import { CHARACTERS_PER_TOKEN } from '../../language/token-count.js';
import { interleaved } from '../../platform/lists.js';
import { fromIso, type Instant } from '../../platform/time.js';
import { sessionIn } from '../../records/read.js';
import type { Services } from '../../services.js';
import { blindFilter, readerOf } from '../../vault/labels.js';
import type { OpenSpace } from '../../vault/spaces.js';
import type { Query } from '../query.js';
import type { Scope } from '../scope.js';
import { searchFacts } from './facts.js';
import { searchHistory, type HistoryHit, type HistoryResults, type Place } from './history.js';
import type { Search } from './search.js';

export interface FoundFact {
  space: OpenSpace;
  record: Stored<FactRecord>;
}

export type FoundMemory = HistoryHit & { space: OpenSpace };

/**
 * Each record comes with its space. `facts` and `memories` have at most `topK` items. `packed`, from which
 * the context is made, may have more.
 */
export interface SearchResults extends Pick<Search, 'searched' | 'degraded'> {
  facts: FoundFact[];
  memories: FoundMemory[];
  packed: { facts: FoundFact[]; memories: FoundMemory[] };
  /** The query's terms, which choose the excerpt of a long text. */
  terms: string[];
  /** How each space was searched, for explaining why a record was not found. */
  searches: (Search & { asksFacts: boolean; validAt: Instant })[];
  /** Where a memory or a fact stood in its ranking. Undefined if it was no candidate. */
  placeOf: (id: string) => Place | undefined;
}

export type SearchOptions = Pick<RecallRequest, 'topK' | 'maxTokens' | 'asOf' | 'filter' | 'minScore'>;

const MOST_PACKED_FACTS = 30;

export function nothingFound(): SearchResults {
  const packed = { facts: [], memories: [] };
  const unranked = { searches: [], placeOf: () => undefined };
  return {
    facts: [],
    memories: [],
    packed,
    terms: [],
    searched: new Set(),
    degraded: new Set(),
    ...unranked,
  };
}

/** Searches the graph if the route asks for a fact. Always searches history, which may be newer. */
export async function searchSpaces(
  services: Services,
  caller: Caller,
  scope: Scope,
  { intent, query }: { intent: Intent; query: Query },
  options: SearchOptions,
): Promise<SearchResults> {
  const searches = await beginSearches(services, caller, scope, query, options);
  const lag = Promise.all(searches.map(({ lagNoted }) => lagNoted));
  const [, found] = await Promise.all([lag, searchAll(services, searches, intent, options)]);
  return found;
}

async function noteLag(
  services: Services,
  { id }: OpenSpace,
  now: Instant,
  degraded: Search['degraded'],
): Promise<void> {
  for (const index of await services.stores.ledger.outbox.behind(id, now))
    if (isInUse(services, index)) degraded.add(index);
}

async function searchAll(
  services: Services,
  searches: Search[],
  intent: Intent,
  options: SearchOptions,
): Promise<SearchResults> {
  const [first] = searches;
  if (!first) return nothingFound();
  const { reader, question, topK, searched, degraded } = first;

  // A question about a past period asks what was true at its end.
  const validAt = fromIso(options.asOf) ?? Math.min(reader.now, (question.period?.until ?? Infinity) - 1);
  // A team's graph is always searched, because its facts have no source messages for history to find.
  const asksFacts = ({ space }: Search): boolean =>
    intent === 'factual_recall' || options.asOf !== undefined || space.team !== null;
  const answers = await Promise.all(
    searches
      .filter(asksFacts)
      .flatMap(bySubject)
      .map(async (search) =>
        (await searchFacts(services, search, validAt)).map((fact) => ({ ...fact, space: search.space })),
      ),
  );
  const answering = interleaved(answers);
  const facts = answering.slice(0, options.topK ?? MOST_PACKED_FACTS);

  const histories = await Promise.all(
    searches.map(async (search) => {
      const { space } = search;
      const current = validAt === reader.now ? facts.filter((fact) => fact.space.id === space.id) : [];
      return { space, ...(await searchHistory(services, search, current)) };
    }),
  );
  const { listed, packed } = mergeHistories(histories, options.minScore ?? 0);
  const memories = listed.slice(0, topK);
  return {
    facts: facts.slice(0, topK),
    memories,
    packed: { facts, memories: options.topK === undefined ? packed : memories },
    terms: question.concepts.flatMap(({ terms }) => terms),
    searched,
    degraded,
    searches: searches.map((search) => ({ ...search, asksFacts: asksFacts(search), validAt })),
    placeOf(id) {
      const rank = answering.findIndex(({ record }) => record.id === id) + 1;
      if (rank > 0) return { rank, isWorthPacking: rank <= MOST_PACKED_FACTS };
      return histories.flatMap((history) => {
        const place = history.placeOf(id);
        return place ? { ...place, score: place.score && place.score * scaleOf(history, histories) } : [];
      })[0];
    },
  };
}

async function beginSearches(
  services: Services,
  caller: Caller,
  { place, own, team }: Scope,
  query: Query,
  { topK, maxTokens, filter = {}, minScore = 0 }: SearchOptions,
): Promise<Search[]> {
  const now = services.clock();
  const session = await sessionIn(services, place, filter.sessionId);
  const searched: Search['searched'] = new Set();
  const { degraded } = query;

  return [own, team]
    .filter((space) => space !== null)
    .map((space): Search => ({
      space,
      query,
      question: query.questionFor(space.values),
      reader: readerOf(space, caller, now),
      filter: blindFilter(space, filter, session),
      topK: topK ?? DEFAULT_TOP_K,
      characters: topK === undefined ? maxTokens * CHARACTERS_PER_TOKEN : undefined,
      minScore,
      lagNoted: noteLag(services, space, now, degraded),
      searched,
      degraded,
    }));
}

/** In a team, the facts about the user and the team's own facts are two graphs. Each needs its own search. */
function bySubject(search: Search): Search[] {
  const { space } = search;
  if (space.owner.id === space.id) return [search];
  return [search, { ...search, space: { ...space, owner: space.records.ownerOf({ owner: space.id }) } }];
}

/** Scores are relative to their space's best match, so they are scaled by that match's closeness. */
function scaleOf({ nearest }: HistoryResults, all: readonly HistoryResults[]): number {
  return (1 + nearest) / (1 + Math.max(...all.map((other) => other.nearest)));
}

function mergeHistories(
  histories: readonly (HistoryResults & { space: OpenSpace })[],
  minScore: number,
): { listed: FoundMemory[]; packed: FoundMemory[] } {
  const scaled = (list: 'listed' | 'packed'): FoundMemory[][] =>
    histories.map((history) => {
      const [{ space, [list]: found }, scale] = [history, scaleOf(history, histories)];
      return found
        .map((item) => ({
          ...item,
          space,
          score: item.score * scale,
          signals: () => scaledSignals(item.signals(), scale),
        }))
        .filter(({ score }) => score >= minScore);
    });
  return {
    listed: scaled('listed')
      .flat()
      .toSorted((a, b) => b.score - a.score),
    packed: interleaved(scaled('packed')),
  };
}
