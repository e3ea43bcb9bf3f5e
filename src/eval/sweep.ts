import type { Outcome } from './judge.js';
import { mean } from './measures.js';

export interface SweepSetting {
  topK: number | undefined;
  maxTokens: number;
}

export interface SweepRow {
  /** Null where the request gives none. */
  topK: number | null;
  maxTokens: number;
  /** How much of what the questions need was in the context, from 0 to 1. */
  found: number;
  meanTokens: number;
}

export const SWEEP: readonly SweepSetting[] = [undefined, 5, 10, 20].flatMap((topK) =>
  [250, 500, 1000, 1500, 3000].map((maxTokens) => ({ topK, maxTokens })),
);

/** How far below the best a cheaper setting may be. */
export const TOLERANCE = 0.02;

export function sweepRow({ topK, maxTokens }: SweepSetting, outcomes: readonly Outcome[]): SweepRow {
  const found = outcomes.flatMap(
    ({ verdict, evidenceInContext, hasAnswer }) => verdict?.right ?? evidenceInContext ?? hasAnswer ?? [],
  );
  return {
    topK: topK ?? null,
    maxTokens,
    found: mean(found.map(Number)),
    meanTokens: mean(outcomes.map(({ tokens }) => tokens)),
  };
}

/** The setting with the fewest tokens among those near the best. Undefined if nothing was found or scored. */
export function recommend(rows: readonly SweepRow[]): SweepRow | undefined {
  const best = Math.max(...rows.map(({ found }) => found));
  return rows
    .filter(({ found }) => found > 0 && best - found <= TOLERANCE + Number.EPSILON)
    .toSorted((a, b) => a.meanTokens - b.meanTokens || b.found - a.found || a.maxTokens - b.maxTokens)[0];
}
