import type { Blind } from '../domain/brands.js';
import { distinct, itemAt, topIndexes } from '../domain/lists.js';
import { matches, type RecordFilter } from '../domain/records.js';
import { hasPassed, type Instant } from '../domain/time.js';

export interface Document {
  id: string;
  at: Instant;
  expiresAt: Instant | null;
  labels: readonly Blind[];
}

/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;

/** BM25 over one space's memories. It lives in memory only: on a disk its terms would give the text away. */
export class KeywordIndex {
  readonly #documents: ((Document & { length: number }) | null)[] = [];
  readonly #slotOf = new Map<string, number>();
  /** For each term, pairs of a document's slot and the term's count in it. */
  readonly #postings = new Map<string, number[]>();

  get size(): number {
    return this.#documents.length;
  }

  add(document: Document, terms: readonly string[]): void {
    this.remove(document.id);
    const slot = this.#documents.push({ ...document, length: terms.length }) - 1;
    this.#slotOf.set(document.id, slot);
    for (const term of terms) {
      const postings = this.#postings.get(term);
      if (!postings) this.#postings.set(term, [slot, 1]);
      else if (postings.at(-2) === slot) postings[postings.length - 1]!++;
      else postings.push(slot, 1);
    }
  }

  remove(id: string): void {
    const slot = this.#slotOf.get(id);
    if (slot !== undefined) this.#documents[slot] = null;
    this.#slotOf.delete(id);
  }

  search(terms: readonly string[], filter: RecordFilter, now: Instant, limit: number): Map<string, number> {
    const eligible = this.#documents.map((document) =>
      document && !hasPassed(document.expiresAt, now) && matches(document, filter) ? document : null,
    );
    const count = eligible.filter(Boolean).length;
    const meanLength = eligible.reduce((sum, document) => sum + (document?.length ?? 0), 0) / count;
    const scores = new Float32Array(eligible.length).fill(-Infinity);
    for (const term of distinct(terms)) {
      const postings = this.#postings.get(term) ?? [];
      const rarity = Math.log(
        1 + Math.max(0.5, count - postings.length / 2 + 0.5) / (postings.length / 2 + 0.5),
      );
      for (let i = 0; i < postings.length; i += 2) {
        const [slot, frequency] = [postings[i]!, postings[i + 1]!];
        const document = eligible[slot];
        if (!document) continue;
        const saturation = frequency + K1 * (1 - B + (B * document.length) / meanLength);
        scores[slot] = Math.max(0, scores[slot]!) + (rarity * frequency * (K1 + 1)) / saturation;
      }
    }
    return new Map(topIndexes(scores, limit).map((slot) => [eligible[slot]?.id ?? '', itemAt(scores, slot)]));
  }
}
