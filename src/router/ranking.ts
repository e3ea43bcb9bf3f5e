import type { Blind } from '../domain/brands.js';
import { SIGNALS, type Signal, type Signals } from '../domain/signals.js';
import { DAY, type Instant } from '../domain/time.js';
import { weighKeywords } from './evidence.js';
import type { Document, KeywordIndex } from './keyword-index.js';
import type { Question } from './question.js';

/** Each signal runs from 0 to 1, and a score is their weighted mean. All are soft: a hard filter loses what a boost gains. */
export const WEIGHTS: Readonly<Signals> = {
  keyword: 3.4,
  vector: 2.8,
  neighbours: 2.4,
  session: 3,
  speaker: 2.5,
  time: 4,
  substance: 2.8,
  recency: 0.2,
};

export interface Ranked {
  id: string;
  score: number;
  /** Each signal's part of the score. They add up to it. */
  signals: Signals;
}

export interface RankingInput {
  index: KeywordIndex;
  question: Question;
  /** The nearest records by their best passage. Null when there was no vector search. */
  cosines: ReadonlyMap<string, number> | null;
  /** The embedder knows the query's language, so that a high cosine means something. */
  trustCosines: boolean;
  isEligible: (document: Document) => boolean;
  now: Instant;
  weights: Readonly<Signals>;
}

/** A memory is relevant by itself with this cosine, or with this share of the query's words. Among more memories, chance reaches higher. */
const RELEVANT = {
  share: 0.3,
  cosine: (memories: number): number => Math.min(0.3, 0.18 + 0.02 * Math.log(memories)),
};
/** With less it may still be returned, but only beside one that is relevant. */
const RELATED_COSINE = 0.18;

const KEYWORD_CANDIDATES = 100;
const BROWSED = 300;
/** People tell of a thing in the days after it. */
const TOLD_WITHIN = 8 * DAY;
const RECENCY_HALF_LIFE = 60 * DAY;

/** Ranks a space's memories for a question, best first. When nothing is relevant it returns nothing, not the least bad. */
export function rank({
  index,
  question,
  cosines,
  trustCosines,
  isEligible,
  now,
  weights,
}: RankingInput): Ranked[] {
  const speakers = question.concepts.filter(({ terms }) => terms.some((term) => index.isSpeaker(term)));
  const topics = question.concepts.filter((concept) => !speakers.includes(concept));
  const keywords = weighKeywords(index, topics.length > 0 ? topics : speakers, isEligible);

  const cosineOf = new Map<Document, number>();
  for (const [id, cosine] of cosines ?? []) {
    const document = index.get(id);
    if (document && isEligible(document)) cosineOf.set(document, cosine);
  }
  const meaning = (document: Document): number => (trustCosines ? (cosineOf.get(document) ?? 0) : 0);
  const best = [...keywords.bm25]
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, KEYWORD_CANDIDATES)
    .map(([document]) => document);
  const matched = [...new Set([...best, ...cosineOf.keys()])].filter(
    (document) => keywords.bm25.has(document) || meaning(document) >= RELATED_COSINE,
  );
  const relevant = matched.filter(
    (document) =>
      meaning(document) >= RELEVANT.cosine(index.size) ||
      keywords.share(document) >= RELEVANT.share ||
      (keywords.bm25.has(document) && (!trustCosines || meaning(document) >= RELATED_COSINE)),
  );

  const speakerOf = speakerSignal(
    speakers.map(({ terms }) => terms),
    question.asksAssistant,
  );
  const periodOf = periodSignal(question);
  // "What did we discuss in March?" names no topic: then the time or the speaker is all there is to go by.
  const browsing = topics.length === 0 || (question.period !== undefined && relevant.length > 0);
  const browsed = browsing
    ? [...index.all()]
        .filter((document) => isEligible(document) && (!question.period || periodOf(document) > 0))
        .slice(-BROWSED)
    : [];
  const around = relevant
    .flatMap(({ previous, next }) => [previous, next, next?.next, previous?.previous])
    .filter((document) => document !== undefined);
  const candidates = [...new Set([...(relevant.length > 0 ? matched : []), ...around, ...browsed])].filter(
    (document) => !document.removed && isEligible(document),
  );
  if (candidates.length === 0) return [];

  const keyword = scaled(keywords.bm25, 0);
  const vector = scaled(
    cosineOf,
    cosineOf.size >= KEYWORD_CANDIDATES ? Math.min(...cosineOf.values()) : 0,
    trustCosines ? 1 : 0.3,
  );
  const coverage = scaled(new Map(candidates.map((document) => [document, keywords.coverage(document)])), 0);
  const own = (document: Document | undefined): number =>
    document ? (keyword(document) + vector(document)) / 2 : 0;
  const sessionKeywords = scaled(keywords.sessions, 0);
  const sessionVector = new Map<Blind | null, number>();
  for (const document of cosineOf.keys())
    sessionVector.set(document.session, Math.max(vector(document), sessionVector.get(document.session) ?? 0));

  const applies: Partial<Record<Signal, boolean>> = {
    vector: cosines !== null,
    speaker: speakers.length > 0 || question.asksAssistant,
    time: question.period !== undefined || question.asksWhen,
  };
  const totalWeight = SIGNALS.reduce(
    (sum, signal) => sum + (applies[signal] === false ? 0 : weights[signal]),
    0,
  );
  const newest = Math.min(now, Math.max(...candidates.map(({ at }) => at)));

  const ranked = candidates.map((document): Ranked => {
    const { previous, next, session } = document;
    const signals: Signals = {
      keyword: 0.4 * keyword(document) + 0.6 * coverage(document),
      vector: vector(document),
      // An answer need not repeat its question's words, and people go on with a subject in their own next turn.
      neighbours: Math.min(
        1,
        (previous?.asks ? 0.55 : 0.1) * own(previous) + 0.2 * own(next) + 0.45 * own(previous?.previous),
      ),
      // A memory with no session is a session of its own.
      session:
        session === null ? own(document) : (sessionKeywords(session) + (sessionVector.get(session) ?? 0)) / 2,
      speaker: speakerOf(document),
      time: question.period ? periodOf(document) : question.asksWhen && document.dated ? 0.55 : 0,
      substance: Math.min(1, Math.log1p(document.length) / 4) * (document.asks ? 0.7 : 1),
      recency: 0.5 ** (Math.max(0, newest - document.at) / RECENCY_HALF_LIFE),
    };
    let score = 0;
    for (const signal of SIGNALS) score += signals[signal] *= weights[signal] / totalWeight;
    return { id: document.id, score, signals };
  });
  // Of equals, the later written comes first.
  return ranked.toReversed().toSorted((a, b) => b.score - a.score);
}

/** Scores from `floor` to the best, as 0 to `top`. What has none gets 0. */
function scaled<Key>(scores: ReadonlyMap<Key, number>, floor: number, top = 1): (key: Key) => number {
  let best = floor;
  for (const score of scores.values()) best = Math.max(best, score);
  return (key) =>
    best > floor ? (top * Math.max(0, (scores.get(key) ?? floor) - floor)) / (best - floor) : 0;
}

/** When a question names two people, it is more likely about the first. */
function speakerSignal(
  [first, ...others]: readonly string[][],
  asksAssistant: boolean,
): (document: Document) => number {
  return ({ speaker }) => {
    if (first?.some((term) => speaker.includes(term))) return others.length > 0 ? 0.4 : 1;
    return asksAssistant && speaker.includes(ASSISTANT) ? 0.5 : 0;
  };
}

/** Stands among a document's speaker terms for its role. No word has this form. */
export const ASSISTANT = '<assistant>';

function periodSignal({ period }: Question): (document: Document) => number {
  return ({ at }) => {
    if (!period || at < period.from) return 0;
    if (at < period.until) return 1;
    return at < period.until + TOLD_WITHIN
      ? 0.8
      : at < period.until + 3 * TOLD_WITHIN && period.until - period.from <= TOLD_WITHIN
        ? 0.4
        : 0;
  };
}
