import { SIGNALS, type Signal, type Signals } from '../domain/signals.js';
import { DAY, type Instant } from '../domain/time.js';
import { matchesOf } from './candidates.js';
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
  /** The nearest records by their best passage, best first. Null when there was no vector search. */
  cosines: ReadonlyMap<string, number> | null;
  /** The embedder knows the query's language, so that a high cosine means something. */
  trustCosines: boolean;
  isEligible: (document: Document) => boolean;
  now: Instant;
  weights: Readonly<Signals>;
}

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

  const nearest = new Map<Document, number>();
  for (const [id, cosine] of cosines ?? []) {
    const document = index.get(id);
    if (document && isEligible(document)) nearest.set(document, cosine);
  }
  const matches = matchesOf({ index, keywords, nearest: trustCosines ? nearest : new Map() });

  // "What did we discuss in March?" names no topic: then the time is all there is to go by, and nothing outside it will do.
  const periodOf = periodSignal(question);
  const inPeriod = (document: Document): boolean => !question.period || periodOf(document) > 0;
  const onlyPeriod = topics.length === 0 && question.period !== undefined;
  const browsing =
    onlyPeriod || question.concepts.length === 0 || (topics.length === 0 && matches.length === 0);
  const wanted = (document: Document): boolean =>
    onlyPeriod && speakers.length === 0 ? periodOf(document) === 1 : inPeriod(document);
  const browsed = browsing
    ? [...index.all()].filter((document) => wanted(document) && isEligible(document)).slice(-BROWSED)
    : [];
  const candidates = [...new Set([...(onlyPeriod ? [] : matches), ...browsed])].filter(
    (document) => !document.removed && isEligible(document),
  );
  if (candidates.length === 0) return [];

  const keyword = scaled(keywords.bm25);
  const sessionKeywords = scaled(keywords.sessions);
  const coverages = scaled(Float32Array.from(candidates, (document) => keywords.coverage(document)));
  const vector = vectorSignal(index, nearest, trustCosines ? 1 : 0.3);
  const sessionVector = new Float32Array(index.sessions);
  for (const { slot, sessionSlot } of nearest.keys())
    if (sessionSlot !== null)
      sessionVector[sessionSlot] = Math.max(vector[slot]!, sessionVector[sessionSlot]!);
  const own = (document: Document | undefined): number =>
    document ? (keyword[document.slot]! + vector[document.slot]!) / 2 : 0;
  const speakerOf = speakerSignal(
    speakers.map(({ terms }) => terms),
    question.asksAssistant,
  );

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

  const share = Object.fromEntries(
    SIGNALS.map((signal) => [signal, weights[signal] / totalWeight]),
  ) as Signals;

  const ranked = candidates.map((document, i): Ranked & { slot: number } => {
    const { previous, next, slot, sessionSlot } = document;
    const signals: Signals = {
      keyword: share.keyword * (0.4 * keyword[slot]! + 0.6 * coverages[i]!),
      vector: share.vector * vector[slot]!,
      // An answer need not repeat its question's words, and people go on with a subject in their own next turn.
      neighbours:
        share.neighbours *
        Math.min(
          1,
          (previous?.asks ? 0.55 : 0.1) * own(previous) + 0.2 * own(next) + 0.45 * own(previous?.previous),
        ),
      // A memory with no session is a session of its own.
      session:
        share.session *
        (sessionSlot === null
          ? own(document)
          : (sessionKeywords[sessionSlot]! + sessionVector[sessionSlot]!) / 2),
      speaker: share.speaker * speakerOf(document),
      time:
        share.time * (question.period ? periodOf(document) : question.asksWhen && document.dated ? 0.55 : 0),
      substance: share.substance * Math.min(1, Math.log1p(document.length) / 4) * (document.asks ? 0.7 : 1),
      recency: share.recency * 0.5 ** (Math.max(0, newest - document.at) / RECENCY_HALF_LIFE),
    };
    return {
      id: document.id,
      slot,
      score: sumOf(signals),
      signals,
    };
  });
  // Of equals, the later written comes first.
  return ranked.toSorted((a, b) => b.score - a.score || b.slot - a.slot);
}

/** Spelled out, because it runs for every candidate. */
function sumOf({ keyword, vector, neighbours, session, speaker, time, substance, recency }: Signals): number {
  return keyword + vector + neighbours + session + speaker + time + substance + recency;
}

/** Divides scores by the best of them, in place. */
function scaled(scores: Float32Array): Float32Array {
  let best = 0;
  for (let i = 0; i < scores.length; i++) if (scores[i]! > best) best = scores[i]!;
  for (let i = 0; best > 0 && i < scores.length; i++) scores[i]! /= best;
  return scores;
}

/** Cosines by slot, from 0 to `top`. In a memory of some size, 0 is the farthest of the nearest. */
function vectorSignal(
  index: KeywordIndex,
  nearest: ReadonlyMap<Document, number>,
  top: number,
): Float32Array {
  const floor = nearest.size >= 50 ? Math.min(...nearest.values()) : 0;
  const range = Math.max(...nearest.values()) - floor;
  const signal = new Float32Array(index.slots);
  if (range > 0)
    for (const [{ slot }, cosine] of nearest) signal[slot] = (top * Math.max(0, cosine - floor)) / range;
  return signal;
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
