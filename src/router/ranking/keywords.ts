import type { Document, KeywordIndex } from '../../indexing/keywords/keyword-index.js';
import type { Concept } from '../question.js';

/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;

/** The weight of a part of a compound, or of a word form that the stemmer missed. An exact match is 1. */
const LOOSE_MATCH = 0.4;

/** Each concept is one bit of a document's mask. */
const MOST_CONCEPTS = 31;

/** The keyword index's scores for a query. They are indexed by slot, and are 0 where nothing matches. */
export interface KeywordEvidence {
  /** The documents that have any of the query's words. */
  matching: Document[];
  bm25: Float32Array;
  /** Each session scored as one document. */
  sessions: Float32Array;
  /** A document's share of the query's weight, from 0 to 1. The total includes words found nowhere. */
  share(document: Document): number;
  /** The weight of the query's words in a document and, at a discount, in the turns around it. */
  coverage(document: Document): number;
}

export function weighKeywords(
  index: KeywordIndex,
  concepts: readonly Concept[],
  isEligible: (document: Document) => boolean,
): KeywordEvidence {
  const matching: Document[] = [];
  const bm25 = new Float32Array(index.slots);
  const masks = new Int32Array(index.slots);
  const sessions = new Float32Array(index.sessions);
  const { meanLength } = index;

  const weights = concepts.slice(0, MOST_CONCEPTS).map(({ terms }, bit) => {
    const frequencies = new Float32Array(index.slots);
    const inSessions = new Float32Array(index.sessions);
    const having: Document[] = [];
    let sessionsHaving = 0;
    for (const term of new Set([...terms, ...terms.flatMap((exact) => index.termsLike(exact))])) {
      const worth = terms.includes(term) ? 1 : LOOSE_MATCH;
      for (const document of index.documentsWith(term)) {
        if (document.removed || !isEligible(document)) continue;
        const { slot, sessionSlot } = document;
        if (frequencies[slot] === 0) having.push(document);
        frequencies[slot]! += worth;
        if (sessionSlot === null) continue;
        if (inSessions[sessionSlot] === 0) sessionsHaving++;
        inSessions[sessionSlot]! += worth;
      }
    }

    // In a small space, an absent word would outweigh all the present words. So it counts as occurring once.
    const weight = rarity(Math.max(1, having.length), index.size);
    for (const document of having) {
      const { slot, length } = document;
      const frequency = frequencies[slot]!;
      if (masks[slot] === 0) matching.push(document);
      masks[slot]! |= 1 << bit;
      bm25[slot]! += (weight * frequency * (K1 + 1)) / (frequency + K1 * (1 - B + (B * length) / meanLength));
    }
    const sessionWeight = rarity(sessionsHaving, index.sessions);
    inSessions.forEach(
      (frequency, slot) => (sessions[slot]! += (sessionWeight * frequency) / (frequency + K1)),
    );
    return weight;
  });

  const maskOf = (document: Document | undefined): number => (document ? masks[document.slot]! : 0);
  function weightOf(mask: number): number {
    let sum = 0;
    for (let bit = 0; mask >>> bit !== 0; bit++) if (mask & (1 << bit)) sum += weights[bit]!;
    return sum;
  }
  const totalWeight = weights.reduce((sum, weight) => sum + weight, 0);

  return {
    matching,
    bm25,
    sessions,
    share: (document) => weightOf(maskOf(document)) / totalWeight || 0,
    coverage(document) {
      const { previous, next } = document;
      const own = maskOf(document);
      const beside = (maskOf(previous) | maskOf(next)) & ~own;
      const further = (maskOf(previous?.previous) | maskOf(next?.next)) & ~own & ~beside;
      return weightOf(own) + 0.7 * weightOf(beside) + 0.5 * weightOf(further);
    },
  };
}

function rarity(having: number, all: number): number {
  return Math.log(1 + (Math.max(0, all - having) + 0.5) / (having + 0.5));
}
