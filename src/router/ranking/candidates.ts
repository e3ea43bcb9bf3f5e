import type { Document, KeywordIndex } from '../../indexing/keywords/keyword-index.js';
import { topIndexes } from '../../platform/lists.js';
import type { KeywordEvidence } from './keywords.js';

/** A memory is relevant by itself with this share of the query's words. */
const RELEVANT_SHARE = 0.3;
/** With this closeness it is related: relevant if it also has one of the words, and else returned only beside one that is. */
const RELATED = 0.15;

const BEST_BY_KEYWORD = 80;
/** Only the strongest matches bring their neighbours along. */
const WITH_NEIGHBOURS = 30;

export interface SearchHits {
  index: KeywordIndex;
  keywords: KeywordEvidence;
  /** Each one's closeness, best first. Empty when the embedder does not know the query's language, or there is none. */
  nearest: ReadonlyMap<Document, number>;
  /** How probable it is that the query needs no memory. Undefined without the encoder. */
  oddsOfNone: number | undefined;
}

/** The memories that match a query, and the turns around the best of them. None, unless one is relevant by itself. */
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
    return closeness >= enough || agreed || keywords.share(document) >= RELEVANT_SHARE + (oddsOfNone ?? 0) / 2;
  }
  if (!byKeyword.some(isRelevant) && !byMeaning.some(isRelevant)) return [];
  const around = [byKeyword, byMeaning]
    .flatMap((documents) => documents.slice(0, WITH_NEIGHBOURS))
    .flatMap(({ previous, next }) => [previous, next, previous?.previous, next?.next]);
  return [...byKeyword, ...byMeaning, ...around.filter((document) => document !== undefined)];
}

/** Among more memories, chance reaches higher. And the less a query seems to be about the user, the nearer a memory must be. */
function closeEnough(memories: number, oddsOfNone: number | undefined): number {
  const chance = Math.min(0.3, 0.12 + 0.028 * Math.log(memories));
  return oddsOfNone === undefined ? chance : chance / 2 + 0.55 * oddsOfNone ** 4;
}
