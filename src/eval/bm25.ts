import { termsOf } from '../language/terms.js';
import { addTo, distinct, groupBy } from '../platform/lists.js';
import { mean } from './measures.js';

const K1 = 1.2;
const B = 0.75;

/** Textbook BM25, kept apart from the router's so that it stays a fixed yardstick. Gives the items that match, best first. */
export function bm25<T>(items: readonly T[], textOf: (item: T) => string): (query: string) => T[] {
  const documents = items.map((item) => ({ item, terms: termsOf(textOf(item)) }));
  const meanLength = mean(documents.map(({ terms }) => terms.length));
  const postings = new Map<string, { item: T; weight: number }[]>();
  for (const { item, terms } of documents) {
    const damping = K1 * (1 - B + (B * terms.length) / meanLength);
    for (const [term, { length: count }] of groupBy(terms, (each) => each))
      addTo(postings, term, { item, weight: (count * (K1 + 1)) / (count + damping) });
  }

  return (query) => {
    const scores = new Map<T, number>();
    for (const term of distinct(termsOf(query))) {
      const matches = postings.get(term) ?? [];
      const rarity = Math.log(1 + (items.length - matches.length + 0.5) / (matches.length + 0.5));
      for (const { item, weight } of matches) scores.set(item, (scores.get(item) ?? 0) + rarity * weight);
    }
    return [...scores].toSorted(([, a], [, b]) => b - a).map(([item]) => item);
  };
}
