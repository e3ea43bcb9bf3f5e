import type { Document } from '../../indexing/keywords/keyword-index.js';
import type { Period } from '../../language/time/period.js';
import { DAY } from '../../platform/time.js';

/** People often mention an event in the days after it. */
const TOLD_WITHIN = 8 * DAY;

/** 1 for a memory from within the period, less for a memory from just after it, and 0 otherwise. */
export function saidDuring({ at }: Document, period: Period | undefined): number {
  if (!period || at < period.from) return 0;
  if (at < period.until) return 1;
  if (at < period.until + TOLD_WITHIN) return 0.8;
  return at < period.until + 3 * TOLD_WITHIN && period.until - period.from <= TOLD_WITHIN ? 0.4 : 0;
}

/** 1 for a memory that refers to the period. "We moved last month", said in March, refers to February. */
export function refersTo({ told }: Document, period: Period | undefined): number {
  if (!period || !told) return 0;
  // A mention of a long period, such as "last year", does not match one day in it.
  const longest = Math.max(31 * DAY, 4 * (period.until - period.from));
  return Number(
    told.some(({ from, until }) => from < period.until && period.from < until && until - from <= longest),
  );
}
