import type { Outcome } from './judge.js';
import { mean, percentile } from './measures.js';

/** Shares run from 0 to 1, and are NaN if no question has the field that they need. */
export interface Scores {
  evidenceRecall: number;
  /** The share of questions whose context contains the answer, and the share whose context contains an outdated value. */
  current: number;
  stale: number;
  /** Of the questions that name what they need: how many there are, the share right, and how many are stale or starved. */
  need: { questions: number; right: number; stale: number; starved: number };
  /** The share of questions with an empty `need` that got no memories. */
  silent: number;
  /** How many returned memories were another user's. */
  leaks: number;
  /** The context's tokens as a share of the whole transcript's. */
  contextShare: number;
  medianMs: number;
  p99Ms: number;
}

export function scoresOf(outcomes: readonly Outcome[]): Scores {
  const share = (measure: (outcome: Outcome) => number | boolean | undefined): number =>
    mean(outcomes.flatMap((outcome) => measure(outcome) ?? []).map(Number));
  const verdicts = outcomes.flatMap(({ verdict }) => verdict ?? []);
  const times = outcomes.map(({ ms }) => ms);
  return {
    evidenceRecall: share(({ evidenceListed }) => evidenceListed),
    current: share(({ hasAnswer }) => hasAnswer),
    stale: share(({ hasStale }) => hasStale),
    need: {
      questions: verdicts.length,
      right: share(({ verdict }) => verdict?.right),
      stale: verdicts.filter(({ stale }) => stale).length,
      starved: verdicts.filter(({ starved }) => starved).length,
    },
    silent: share(({ silent }) => silent),
    leaks: outcomes.reduce((sum, { leaks }) => sum + leaks, 0),
    contextShare: share(({ tokens, transcriptTokens }) => tokens / transcriptTokens),
    medianMs: percentile(times, 0.5),
    p99Ms: percentile(times, 0.99),
  };
}
