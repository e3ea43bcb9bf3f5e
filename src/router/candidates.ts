import { topIndexes } from '../domain/lists.js';
import type { KeywordEvidence } from './evidence.js';
import type { Document, KeywordIndex } from './keyword-index.js';

/** A memory is relevant by itself with this share of the query's words, or this cosine. Among more memories, chance reaches higher. */
const RELEVANT = {
  share: 0.3,
  cosine: (memories: number): number => Math.min(0.3, 0.12 + 0.028 * Math.log(memories)),
};
/** With less it may still be returned, but only beside one that is relevant. */
const RELATED_COSINE = 0.15;

const BEST_BY_KEYWORD = 80;
/** Only the strongest matches bring their neighbours along. */
const WITH_NEIGHBOURS = 30;

export interface Proposals {
  index: KeywordIndex;
  keywords: KeywordEvidence;
  /** Best first. Empty when the embedder does not know the query's language, or there is none. */
  nearest: ReadonlyMap<Document, number>;
}

/** The memories that match a query, and the turns around the best of them. None, unless one is relevant by itself. */
export function matchesOf({ index, keywords, nearest }: Proposals): Document[] {
  const { matching, bm25 } = keywords;
  const byKeyword = topIndexes(
    Float32Array.from(matching, ({ slot }) => bm25[slot]!),
    BEST_BY_KEYWORD,
  ).map((at) => matching[at]!);
  const byMeaning = [...nearest]
    .filter(([, cosine]) => cosine >= RELATED_COSINE)
    .map(([document]) => document);

  const enough = RELEVANT.cosine(index.size);
  function isRelevant(document: Document): boolean {
    const cosine = nearest.get(document) ?? 0;
    const agreed = bm25[document.slot]! > 0 && (nearest.size === 0 || cosine >= RELATED_COSINE);
    return cosine >= enough || agreed || keywords.share(document) >= RELEVANT.share;
  }
  const strongest = [byKeyword, byMeaning].flatMap((documents) =>
    documents.filter(isRelevant).slice(0, WITH_NEIGHBOURS),
  );
  if (strongest.length === 0) return [];
  const around = strongest.flatMap(({ previous, next }) => [previous, next, previous?.previous, next?.next]);
  return [...byKeyword, ...byMeaning, ...around.filter((document) => document !== undefined)];
}
