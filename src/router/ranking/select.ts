import { questionBefore, type Document, type KeywordIndex } from '../../indexing/keywords/keyword-index.js';
import type { Ranked } from './rank.js';

/** A memory whose `logOdds` are below this is not packed. */
const LEAST_LOG_ODDS = -9;
/** The ranker is cautious, so its log-odds are multiplied by this before length is weighed in. */
const SHARPNESS = 2.5;
/** This many of the best memories are packed whatever their length. */
const ALWAYS_PACKED = 3;
/** In characters: a line's cost beside its text, and the most that is shown of a long text. */
const LINE = { frame: 12, longest: 500 };

/** Memories restate each other when they share this much of their terms. */
const RESTATES = 0.6;
/** Two restatements may be the old value and the new. Any more only crowd out other memories. */
const RESTATEMENTS_KEPT = 2;
/** The comparison is quadratic, so only this many places of a context are kept free of restatements. */
const COMPARED = 40;

/** Chooses the relevant memories with the best odds for their length, until they fill the budget. */
export function selectForContext(
  index: KeywordIndex,
  ranked: readonly Ranked[],
  characters: number,
): Ranked[] {
  const relevant = ranked.filter(isWorthPacking);
  const rest = relevant
    .slice(ALWAYS_PACKED)
    .map((item) => ({ item, worth: SHARPNESS * item.logOdds - Math.log(costOf(item)) }))
    .toSorted((a, b) => b.worth - a.worth)
    .map(({ item }) => item);

  const ordered = [...relevant.slice(0, ALWAYS_PACKED), ...rest];
  const chosen: Ranked[] = [];
  const counted = new Set<Document | undefined>();
  let room = characters;
  for (const item of withRestatementsLast(index, ordered, COMPARED)) {
    if (room <= 0) break;
    chosen.push(item);
    for (const document of [item.document, questionBefore(item.document)]) {
      if (document && !counted.has(document)) room -= lineCost(document);
      counted.add(document);
    }
  }
  return chosen;
}

export function isWorthPacking({ logOdds }: Ranked): boolean {
  return logOdds >= LEAST_LOG_ODDS;
}

/** A short answer brings its question along. */
function costOf({ document }: Ranked): number {
  const question = questionBefore(document);
  return lineCost(document) + (question ? lineCost(question) : 0);
}

function lineCost({ characters }: Document): number {
  return LINE.frame + Math.min(LINE.longest, characters);
}

/** Moves surplus restatements out of the first `count` places, if other memories can fill them. */
export function withRestatementsLast(
  index: KeywordIndex,
  ranked: readonly Ranked[],
  count: number,
): Ranked[] {
  const kept: Ranked[] = [];
  const deferred: Ranked[] = [];
  for (const item of ranked) {
    if (kept.length >= count) break;
    const alike = kept.filter(({ document }) => index.likeness(document, item.document) >= RESTATES);
    (alike.length >= RESTATEMENTS_KEPT ? deferred : kept).push(item);
  }
  return [...kept, ...ranked.slice(kept.length + deferred.length), ...deferred];
}

/** Keeps only the best of each group of merged near-duplicates. */
export function withoutMerged(ranked: readonly Ranked[]): Ranked[] {
  const seen = new Set<string>();
  return ranked.filter(
    ({ document: { id, mergedInto } }) => !seen.has(mergedInto ?? id) && seen.add(mergedInto ?? id),
  );
}
