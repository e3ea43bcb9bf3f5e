import type { Signal } from '../../domain/signals.js';
import { questionBefore, type Document, type KeywordIndex } from '../../indexing/keywords/keyword-index.js';
import type { QueryOdds } from '../../models/heads.js';
import { DAY, type Instant } from '../../platform/time.js';
import type { Question } from '../question.js';
import type { KeywordEvidence } from './keywords.js';
import { saidDuring, refersTo } from './periods.js';

/** What the searches found for one query. */
export interface Matches {
  index: KeywordIndex;
  question: Question;
  odds: QueryOdds | undefined;
  keywords: KeywordEvidence;
  /** Each document's closeness, best first: 0 for unrelated texts, and 1 for identical texts. */
  nearest: ReadonlyMap<Document, number>;
  /** The terms of each speaker whom the query names. */
  speakers: readonly (readonly string[])[];
  candidates: readonly Document[];
  now: Instant;
}

/** `Matches`, with each score scaled from 0 to 1. A missing document scores 0. */
interface Scaled extends Matches {
  words: (document: Document | undefined) => number;
  meaning: (document: Document | undefined) => number;
  /**
   * The document's rank by meaning. User and assistant turns are ranked apart, because all of one side's
   * turns may be nearer than the other's.
   */
  place: (document: Document) => number;
  /** The mean of `words` and `meaning`. */
  match: (document: Document | undefined) => number;
  coverage: (document: Document) => number;
  sessionWords: (document: Document) => number;
  sessionMeaning: (document: Document) => number;
  age: (document: Document) => number;
}

type Feature = (document: Document, scaled: Scaled) => number;

/** Each feature runs from 0 to 1, and counts towards one signal of `explain`. Retrain after a change. */
const FEATURES = {
  keyword: {
    bm25: (document, { words }) => words(document),
    share: (document, { keywords }) => keywords.share(document),
    everyWord: (document, { keywords }) => keywords.share(document) ** 4,
    coverage: (document, { coverage }) => coverage(document),
  },
  vector: {
    near: (document, { meaning }) => meaning(document),
    nearest: (document, { meaning }) => meaning(document) ** 3,
    place: (document, { place }) => place(document),
  },
  neighbours: {
    // An answer need not repeat its question's words.
    answers: ({ previous }, { match }) => (previous?.asks ? match(previous) : 0),
    afterWords: ({ previous }, { words }) => words(previous),
    afterMeaning: ({ previous }, { meaning }) => meaning(previous),
    beforeWords: ({ next }, { words }) => words(next),
    beforeMeaning: ({ next }, { meaning }) => meaning(next),
    // People go on with a subject in their own next turn.
    goesOn: ({ previous }, { match }) => match(previous?.previous),
    corrects: ({ change, previous }, { match }) =>
      change * Math.max(match(previous), match(previous?.previous)),
  },
  session: {
    sessionWords: (document, { sessionWords }) => sessionWords(document),
    sessionMeaning: (document, { sessionMeaning }) => sessionMeaning(document),
  },
  speaker: {
    // When a question names two people, it is more likely about the first.
    named: ({ speaker }, { speakers: [first, second] }) =>
      first?.some((term) => speaker.includes(term)) ? (second ? 0.4 : 1) : 0,
    user: ({ byAssistant }) => Number(!byAssistant),
    assistantMatch: (document, { match }) => Number(document.byAssistant) * match(document),
    userMatch: (document, { match }) => Number(!document.byAssistant) * match(document),
    assistant: ({ byAssistant }, { question }) => Number(byAssistant && question.asksAssistant),
  },
  time: {
    saidThen: (document, { question }) => saidDuring(document, question.period),
    tellsOfThen: (document, { question }) => refersTo(document, question.period),
    saysWhen: ({ dated }, { question }) => Number(dated && question.asksWhen),
  },
  substance: {
    length: ({ length }) => Math.min(1, Math.log1p(length) / 3.5),
    tells: ({ asks }) => Number(!asks),
    numbers: ({ hasNumber }) => Number(hasNumber),
    names: ({ hasName }) => Number(hasName),
    salience: ({ salience }) => salience,
    lasting: ({ lasting }) => lasting,
    // These count for more in a memory that matches by itself.
    salientMatch: (document, { match }) => document.salience * match(document),
    lastingMatch: (document, { match }) => document.lasting * match(document),
    shortAnswer: (document) => Number(questionBefore(document) !== undefined),
    opensSession: ({ session, previous }) => Number(session !== null && previous === undefined),
  },
  recency: {
    recent: (document, { age }) => 1 - age(document),
    change: ({ change }) => change,
  },
} satisfies Partial<Record<Signal, Record<string, Feature>>>;

export const COLUMNS = Object.entries(FEATURES).flatMap(([signal, features]) =>
  Object.entries<Feature>(features).map(([name, of]) => ({ signal: signal as Signal, name, of })),
);

/** Properties of the query, each from 0 to 1. The ranker derives the features' weights from them. */
export const TRAITS = {
  namesSpeaker: ({ speakers }) => Number(speakers.length > 0),
  asksAssistant: ({ question }) => Number(question.asksAssistant),
  asksWhen: ({ question }) => Number(question.asksWhen),
  // The largest share of the query that one memory has word for word. If it is small, keyword matches are
  // probably chance.
  literal: ({ candidates, keywords }) =>
    Math.max(0, ...candidates.map((document) => keywords.share(document))),
  // Bare keywords, with no sentence around them.
  bare: ({ question: { concepts, words } }) => Number(words.length <= 4 && concepts.length === words.length),
  fact: ({ odds }) => odds?.fact ?? 0,
  history: ({ odds }) => odds?.history ?? 0,
  request: ({ odds }) => odds?.request ?? 0,
  figure: ({ odds }) => odds?.figure ?? 0,
  byAssistant: ({ odds }) => odds?.byAssistant ?? 0,
  several: ({ odds }) => odds?.several ?? 0,
  followUp: ({ question }) => Number(question.isFollowUp),
} satisfies Record<string, (matches: Matches) => number>;

/** All that the ranker sees of a recall. */
export interface FeatureTable {
  documents: readonly Document[];
  byMeaning: boolean;
  traits: Float32Array;
  /** A row of `COLUMNS` for each document. */
  cells: Float32Array;
}

/** A memory whose closeness is this far below the best gets a `meaning` of 0. */
const CLOSENESS_RANGE = 0.55;
/** Caps the best match's lead, or a stored copy of the query would flatten all other scores. */
const LONGEST_LEAD = 0.2;
/** From this rank on, a memory gets a `place` of 0. */
const LAST_PLACE = 101;

export function tabulate(matches: Matches): FeatureTable {
  const { candidates, nearest } = matches;
  const scaled = scale(matches);
  const cells = new Float32Array(candidates.length * COLUMNS.length);
  COLUMNS.forEach(({ of }, column) => {
    for (let row = 0; row < candidates.length; row++)
      cells[row * COLUMNS.length + column] = of(candidates[row]!, scaled);
  });
  const traits = Float32Array.from(Object.values(TRAITS), (trait) => trait(matches));
  return { documents: candidates, byMeaning: nearest.size > 0, traits, cells };
}

function scale(matches: Matches): Scaled {
  const { index, keywords, nearest, candidates, now } = matches;
  const bySlot = (scores: Float32Array) => (document: Document | undefined) =>
    document ? scores[document.slot]! : 0;
  const words = bySlot(dividedByBest(keywords.bm25));

  const [first = 0, second = first] = nearest.values();
  const top = Math.min(first, second + LONGEST_LEAD);
  const meanings = new Float32Array(index.slots);
  const sessionMeanings = new Float32Array(index.sessions);
  const places = new Float32Array(index.slots);
  const ranks = [0, 0];
  for (const [{ slot, sessionSlot, byAssistant }, closeness] of nearest) {
    places[slot] = Math.max(0, 1 - Math.log(++ranks[Number(byAssistant)]!) / Math.log(LAST_PLACE));
    meanings[slot] = Math.min(1, Math.max(0, 1 - (top - closeness) / CLOSENESS_RANGE));
    if (sessionSlot !== null)
      sessionMeanings[sessionSlot] = Math.max(meanings[slot], sessionMeanings[sessionSlot]!);
  }
  const meaning = bySlot(meanings);

  const coverages = new Float32Array(index.slots);
  for (const document of candidates) coverages[document.slot] = keywords.coverage(document);
  const sessionWords = dividedByBest(keywords.sessions);
  const times = candidates.map(({ at }) => at);
  const newest = Math.min(now, Math.max(...times));
  const span = Math.max(30 * DAY, newest - Math.min(...times));

  return {
    ...matches,
    words,
    meaning,
    place: bySlot(places),
    match: (document) => (words(document) + meaning(document)) / 2,
    coverage: bySlot(dividedByBest(coverages)),
    // A memory with no session is a session of its own.
    sessionWords: (document) =>
      document.sessionSlot === null ? words(document) : sessionWords[document.sessionSlot]!,
    sessionMeaning: (document) =>
      document.sessionSlot === null ? meaning(document) : sessionMeanings[document.sessionSlot]!,
    age: ({ at }) => Math.max(0, newest - at) / span,
  };
}

/** Changes `scores` in place. */
function dividedByBest(scores: Float32Array): Float32Array {
  let best = 0;
  for (let i = 0; i < scores.length; i++) if (scores[i]! > best) best = scores[i]!;
  for (let i = 0; best > 0 && i < scores.length; i++) scores[i]! /= best;
  return scores;
}
