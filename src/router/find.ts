import type { RecallRequest } from '../contract/recall.js';
import type { Caller, Place } from '../domain/access.js';
import type { Intent } from '../domain/intents.js';
import { interleaved, itemAt } from '../domain/lists.js';
import type { FactRecord, Stored } from '../domain/records.js';
import { SIGNALS, type Signals } from '../domain/signals.js';
import { fromIso } from '../domain/time.js';
import { isInUse } from '../memory/indexing.js';
import { sessionIn } from '../memory/reading.js';
import { blindFilter, readerOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import { searchFacts } from './facts.js';
import { searchHistory, type Found, type History } from './history.js';
import type { RouterParts } from './parts.js';
import { readQuestion } from './question.js';
import type { Search } from './search.js';

/** The spaces that one recall searches. The team's is `about` the user. */
export interface Scope {
  place: Place;
  own: OpenSpace | null;
  team: OpenSpace | null;
}

/** Each record comes with the space that it was found in. */
export interface Findings extends Pick<Search, 'searched' | 'degraded'> {
  facts: { space: OpenSpace; record: Stored<FactRecord> }[];
  memories: (Found & { space: OpenSpace })[];
}

export type Ask = Pick<RecallRequest, 'query' | 'topK' | 'timeZone' | 'asOf' | 'now' | 'filter' | 'minScore'>;

/** Searches by the route: the graph for a fact, and history unless the graph has the whole answer. */
export async function find(
  parts: RouterParts,
  caller: Caller,
  scope: Scope,
  intent: Intent,
  ask: Ask,
): Promise<Findings> {
  const findings: Findings = { facts: [], memories: [], searched: new Set(), degraded: new Set() };
  const searches = intent === 'none' ? [] : await beginSearches(parts, caller, scope, ask, findings);
  const [first] = searches;
  if (!first) return findings;

  // A question about a period that is over asks what was true at its end.
  const validAt =
    fromIso(ask.asOf) ?? Math.min(first.reader.now, (first.question.period?.until ?? Infinity) - 1);
  const asksFacts = intent === 'factual_recall' || ask.asOf !== undefined;
  const answers = await Promise.all(
    searches
      // A team's facts have no message behind them that history could find.
      .filter(({ space }) => asksFacts || space.team !== null)
      .flatMap(bySubject)
      .map(async (search) => ({ space: search.space, ...(await searchFacts(parts, search, validAt)) })),
  );
  findings.facts = interleaved(
    answers.map(({ space, facts }) => facts.map((record) => ({ space, record }))),
  ).slice(0, ask.topK);
  if (intent === 'factual_recall' && answers.some(({ facts, complete }) => complete && facts.length > 0)) {
    if (parts.embedder?.problem()) findings.degraded.add('vector');
    return findings;
  }

  const { filter = {}, minScore = 0 } = ask;
  const session = await sessionIn(parts, scope.place, filter.sessionId);
  const histories = await Promise.all(
    searches.map(async (search) => ({
      space: search.space,
      ...(await searchHistory(parts, search, blindFilter(search.space, filter, session), minScore)),
    })),
  );
  findings.memories = merged(histories)
    .filter(({ score }) => score >= minScore)
    .slice(0, ask.topK);
  return findings;
}

async function beginSearches(
  parts: RouterParts,
  caller: Caller,
  { place, own, team }: Scope,
  ask: Ask,
  { searched, degraded }: Findings,
): Promise<Search[]> {
  const spaces = [own, team].filter((space) => space !== null);
  const [first, second] = spaces;
  if (!first) return [];
  const detection = { ...first, beside: second?.values, tagger: parts.tagger };
  const questionFor = await readQuestion(ask.query, detection, {
    now: fromIso(ask.now) ?? parts.clock(),
    timeZone: ask.timeZone,
  });
  const now = parts.clock();
  let vector: Promise<Float32Array[]> | undefined;

  return Promise.all(
    spaces.map(async (space): Promise<Search> => {
      for (const index of await parts.stores.ledger.outbox.behind(space.id, now))
        if (isInUse(parts, index)) degraded.add(index);
      const question = questionFor(space.values);
      return {
        space,
        question,
        searched,
        degraded,
        reader: readerOf(space, caller, now),
        topK: ask.topK,
        embed: async (embedder) => itemAt(await (vector ??= embedder.embed([question.masked], 'query')), 0),
        mayCache: space.team === null || place.user === null,
      };
    }),
  );
}

/** In a team, the facts about the user and the team's own are two graphs. */
function bySubject(search: Search): Search[] {
  const { space } = search;
  if (space.owner.id === space.id) return [search];
  return [search, { ...search, space: { ...space, owner: space.records.ownerOf({ owner: space.id }) } }];
}

/** A score is relative to its space's best match, so each space's are scaled by how near that match is. */
function merged(histories: readonly (History & { space: OpenSpace })[]): Findings['memories'] {
  const best = Math.max(...histories.map(({ nearest }) => nearest));
  const all = histories.flatMap(({ space, found, nearest }) => {
    const scale = (1 + nearest) / (1 + best);
    return found.map((item) => {
      const signals = Object.fromEntries(
        SIGNALS.map((signal) => [signal, item.signals[signal] * scale]),
      ) as Signals;
      return { ...item, space, signals, score: item.score * scale };
    });
  });
  return all.toSorted((a, b) => b.score - a.score);
}
