import { SIGNALS, type Signals } from '../../domain/signals.js';
import { numberedTokensIn } from '../../domain/tokens.js';
import type { Document, KeywordIndex } from '../../indexing/keywords/keyword-index.js';
import type { QueryOdds } from '../../models/heads.js';
import type { Instant } from '../../platform/time.js';
import type { Question } from '../question.js';
import { matchesOf } from './candidates.js';
import { COLUMNS, tabulate, type FeatureTable } from './features.js';
import { weighKeywords } from './keywords.js';
import { saidDuring, refersTo } from './periods.js';
import type { Ranker } from './ranker.js';

export interface Ranked {
  document: Document;
  /** From 0 to 1. */
  score: number;
  /** The log-odds that this memory is the answer, relative to the best memory. At most 0. */
  logOdds: number;
  /** Each signal's part of the score. The parts add up to the score. */
  signals(): Signals;
}

export interface RankingInput {
  index: KeywordIndex;
  question: Question;
  odds: QueryOdds | undefined;
  /** The nearest records' closeness, best first: 0 for unrelated texts, and 1 for identical texts. */
  closeness: ReadonlyMap<string, number>;
  /** Documents to rank even if they do not match the query. */
  required: readonly Document[];
  isEligible: (document: Document) => boolean;
  now: Instant;
  ranker: Ranker;
}

const BROWSED = 300;
/** From this closeness on, a match is as strong as one that has all of the query's words. */
const SURELY_CLOSE = 0.6;

/** Ranks a space's memories for a question, best first. Returns nothing if no memory is relevant. */
export function rank({
  index,
  question,
  odds,
  closeness,
  required,
  isEligible,
  now,
  ranker,
}: RankingInput): Ranked[] {
  const speakers = question.concepts.filter(({ terms }) => terms.some((term) => index.isSpeaker(term)));
  const topics = question.concepts.filter((concept) => !speakers.includes(concept));
  const keywords = weighKeywords(index, topics.length > 0 ? topics : speakers, isEligible);

  const nearest = new Map<Document, number>();
  for (const [id, value] of closeness) {
    const document = index.get(id);
    if (document && isEligible(document)) nearest.set(document, value);
  }
  // The head does not see whom a query names. A query that names a known value is never general knowledge.
  const oddsOfNone = odds && (numberedTokensIn(question.masked).length > 0 ? 0 : odds.none);
  const matches = matchesOf({ index, keywords, nearest, oddsOfNone });

  // "What did we discuss in March?" names no topic. Then only the period counts, and memories outside it are
  // left out.
  const { period } = question;
  const onlyPeriod = topics.length === 0 && period !== undefined;
  const browsing =
    onlyPeriod || question.concepts.length === 0 || (topics.length === 0 && matches.length === 0);
  const least = onlyPeriod && speakers.length === 0 ? 1 : Number.MIN_VALUE;
  const inPeriod = (document: Document): boolean =>
    !period || Math.max(saidDuring(document, period), refersTo(document, period)) >= least;
  const browsed =
    browsing || (period && matches.length > 0)
      ? [...index.all()].filter((document) => inPeriod(document) && isEligible(document)).slice(-BROWSED)
      : [];
  const candidates = [...new Set([...(onlyPeriod ? [] : matches), ...browsed, ...required])].filter(
    (document) => !document.removed && isEligible(document),
  );
  if (candidates.length === 0) return [];

  const named = speakers.map(({ terms }) => terms);
  const table = tabulate({ index, question, odds, keywords, nearest, speakers: named, candidates, now });
  const [closest = 0] = nearest.values();
  const strength = browsing
    ? 1
    : Math.max(closest / SURELY_CLOSE, ...candidates.map((document) => keywords.share(document)));
  // Of two equal scores, the memory that was written later comes first.
  return scoreRows(table, ranker(table), (1 + Math.min(1, strength)) / 2).toSorted(
    (a, b) => b.score - a.score || b.document.slot - a.document.slot,
  );
}

/**
 * A score is the weighted sum of a memory's features, divided by the sum that the best value of each feature
 * would give. `ceiling` lowers all scores when even the best match is weak, so that `minScore` can filter
 * them.
 */
function scoreRows({ documents, cells }: FeatureTable, weights: Float32Array, ceiling: number): Ranked[] {
  const width = COLUMNS.length;
  const sums = new Float64Array(documents.length);
  let attainable = 0;
  weights.forEach((weight, column) => {
    let highest = 0;
    for (let row = 0; row < documents.length; row++) {
      const part = weight * cells[row * width + column]!;
      sums[row]! += part;
      if (part > highest) highest = part;
    }
    attainable += highest / ceiling;
  });

  const best = Math.max(...sums);
  return documents.map((document, row) => ({
    document,
    score: Math.min(1, sums[row]! / attainable),
    logOdds: sums[row]! - best,
    signals() {
      const signals = Object.fromEntries(SIGNALS.map((signal) => [signal, 0])) as Signals;
      COLUMNS.forEach(({ signal }, column) => {
        signals[signal] += (weights[column]! * cells[row * width + column]!) / attainable;
      });
      return signals;
    },
  }));
}
