import type { Blind } from '../domain/brands.js';
import type { Document, KeywordIndex } from './keyword-index.js';
import type { Concept } from './question.js';

/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;

/** What the keyword index says of a query. */
export interface KeywordEvidence {
  bm25: Map<Document, number>;
  /** Each session scored as one document. */
  sessions: Map<Blind, number>;
  /** The share of the query's weight that a document has itself, from 0 to 1. A word that no memory has counts too. */
  share(document: Document): number;
  /** The weight of the query's words in a document and, at a discount, in the turns around it. */
  coverage(document: Document): number;
}

export function weighKeywords(
  index: KeywordIndex,
  concepts: readonly Concept[],
  isEligible: (document: Document) => boolean,
): KeywordEvidence {
  const bm25 = new Map<Document, number>();
  const sessions = new Map<Blind, number>();
  const { meanLength } = index;

  const weighed = concepts.map(({ terms }) => {
    const frequencies = index.frequencies(terms);
    const weight = rarity(frequencies.size, index.size);
    const inSessions = new Map<Blind, number>();
    for (const [document, frequency] of frequencies) {
      if (!isEligible(document)) {
        frequencies.delete(document);
        continue;
      }
      const saturation = frequency + K1 * (1 - B + (B * document.length) / meanLength);
      bm25.set(document, (bm25.get(document) ?? 0) + (weight * frequency * (K1 + 1)) / saturation);
      if (document.session !== null)
        inSessions.set(document.session, (inSessions.get(document.session) ?? 0) + frequency);
    }
    const sessionWeight = rarity(inSessions.size, index.sessions);
    for (const [session, frequency] of inSessions)
      sessions.set(session, (sessions.get(session) ?? 0) + (sessionWeight * frequency) / (frequency + K1));
    // In a small memory an absent word would outweigh all the present ones, so it counts as a word that occurs once.
    return { frequencies, weight: frequencies.size > 0 ? weight : rarity(1, index.size) };
  });
  const totalWeight = weighed.reduce((sum, { weight }) => sum + weight, 0);

  return {
    bm25,
    sessions,
    share: (document) =>
      weighed.reduce((sum, { frequencies, weight }) => sum + (frequencies.has(document) ? weight : 0), 0) /
        totalWeight || 0,
    coverage(document) {
      const { previous, next } = document;
      let sum = 0;
      for (const { frequencies, weight } of weighed) {
        const has = (other: Document | undefined): boolean => other !== undefined && frequencies.has(other);
        sum +=
          weight *
          (has(document)
            ? 1
            : has(previous) || has(next)
              ? 0.7
              : has(previous?.previous) || has(next?.next)
                ? 0.5
                : 0);
      }
      return sum;
    },
  };
}

function rarity(having: number, all: number): number {
  return Math.log(1 + (Math.max(0, all - having) + 0.5) / (having + 0.5));
}
