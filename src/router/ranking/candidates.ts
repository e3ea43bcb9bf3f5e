import type { Document, KeywordIndex } from '../../indexing/keywords/keyword-index.js';
import { topIndexes } from '../../platform/lists.js';
import type { KeywordEvidence } from './keywords.js';

/** A memory is relevant by itself if it has this share of the query's words. */
const RELEVANT_SHARE = 0.3;
/**
 * A memory with this closeness is related. It is relevant if it also has one of the query's words. Otherwise
 * it is returned only together with a relevant memory.
 */
const RELATED = 0.15;

const BEST_BY_KEYWORD = 80;
/** Only the strongest matches bring their neighbours along. */
const WITH_NEIGHBOURS = 30;

export interface SearchHits {
  index: KeywordIndex;
  keywords: KeywordEvidence;
  /** Each document's closeness, best first. Empty if there is no embedder for the query's language. */
  nearest: ReadonlyMap<Document, number>;
  /** The probability that the query needs no memory. Undefined without the encoder. */
  oddsOfNone: number | undefined;
}

/** The matches, and the turns around the best of them. Empty unless a memory is relevant by itself. */
export function matchesOf({ index, keywords, nearest, oddsOfNone }: SearchHits): Document[] {
  const { matching, bm25 } = keywords;
  const byKeyword = topIndexes(
    Float32Array.from(matching, ({ slot }) => bm25[slot]!),
    BEST_BY_KEYWORD,
  ).map((at) => matching[at]!);
  const related = oddsOfNone === undefined ? RELATED : -Infinity;
  const byMeaning = [...nearest]
    .filter(([, closeness]) => closeness >= related)
    .map(([document]) => document);

  const enough = closeEnough(index.size, oddsOfNone);
  function isRelevant(document: Document): boolean {
    const closeness = nearest.get(document) ?? 0;
    const agreed =
      bm25[document.slot]! > 0 && (nearest.size === 0 || closeness >= Math.max(RELATED, enough - RELATED));
    return (
      closeness >= enough || agreed || keywords.share(document) >= RELEVANT_SHARE + (oddsOfNone ?? 0) / 2
    );
  }
  if (!byKeyword.some(isRelevant) && !byMeaning.some(isRelevant)) return [];
  const around = [byKeyword, byMeaning]
    .flatMap((documents) => documents.slice(0, WITH_NEIGHBOURS))
    .flatMap(({ previous, next }) => [previous, next, previous?.previous, next?.next]);
  return [...byKeyword, ...byMeaning, ...around.filter((document) => document !== undefined)];
}

/**
 * The closeness that makes a memory relevant. It rises with the number of memories, because chance matches
 * get closer. It also rises with the odds that the query needs no memory.
 */
function closeEnough(memories: number, oddsOfNone: number | undefined): number {
  const chance = Math.min(0.3, 0.12 + 0.028 * Math.log(memories));
  return oddsOfNone === undefined ? chance : chance / 2 + 0.55 * oddsOfNone ** 4;
}
