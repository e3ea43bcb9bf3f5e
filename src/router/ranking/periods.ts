import type { Document } from '../../indexing/keywords/keyword-index.js';
import type { Period } from '../../language/period.js';
import { DAY } from '../../platform/time.js';

/** People tell of a thing in the days after it. */
const TOLD_WITHIN = 8 * DAY;

/** 1 for what was said in a period, less for what was said just after it, and 0 otherwise. */
export function saidDuring({ at }: Document, period: Period | undefined): number {
  if (!period || at < period.from) return 0;
  if (at < period.until) return 1;
  if (at < period.until + TOLD_WITHIN) return 0.8;
  return at < period.until + 3 * TOLD_WITHIN && period.until - period.from <= TOLD_WITHIN ? 0.4 : 0;
}

/** 1 for what speaks of a period, as "we moved last month" does of February when it is said in March. */
export function refersTo({ told }: Document, period: Period | undefined): number {
  if (!period || !told) return 0;
  // "Last year" says nothing of one day in it.
  const longest = Math.max(31 * DAY, 4 * (period.until - period.from));
  return Number(
    told.some(({ from, until }) => from < period.until && period.from < until && until - from <= longest),
  );
}
