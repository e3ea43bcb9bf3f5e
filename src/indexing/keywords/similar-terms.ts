import { addTo } from '../../platform/lists.js';

/** Shorter parts of words match by chance. */
const SHORTEST_PART = 5;
/** The fewest letters that a compound word has before its last part. */
const SHORTEST_MODIFIER = 3;
const WORD = /^\p{L}{5,40}$/u;

/**
 * Matches compound words with their first or last part, in both directions: "Stromrechnung" with "Strom" and
 * "Rechnung".
 */
export class SimilarTerms {
  readonly #byStart = new Map<string, string[]>();
  readonly #byEnd = new Map<string, string[]>();

  add(term: string): void {
    if (!WORD.test(term)) return;
    if (term.length > SHORTEST_PART) addTo(this.#byStart, term.slice(0, SHORTEST_PART), term);
    if (term.length >= SHORTEST_PART + SHORTEST_MODIFIER)
      addTo(this.#byEnd, term.slice(-SHORTEST_PART), term);
  }

  /** `isKnown` says whether the index has a term. */
  to(term: string, isKnown: (term: string) => boolean): string[] {
    if (!WORD.test(term)) return [];
    const starting = this.#byStart.get(term.slice(0, SHORTEST_PART)) ?? [];
    const ending = this.#byEnd.get(term.slice(-SHORTEST_PART)) ?? [];
    const parts: string[] = [];
    for (let length = SHORTEST_PART; length < term.length; length++) {
      parts.push(term.slice(0, length));
      if (term.length - length >= SHORTEST_MODIFIER) parts.push(term.slice(-length));
    }
    return [
      ...starting.filter((other) => other.length > term.length && other.startsWith(term)),
      ...ending.filter((other) => other.length >= term.length + SHORTEST_MODIFIER && other.endsWith(term)),
      ...parts.filter(isKnown),
    ];
  }
}
