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
  /** One term to a line. Searching one text is as quick as a map of the terms' ends, at a tenth of the memory. */
  #lines = '\n';

  add(term: string): void {
    if (term.length > SHORTEST_PART && WORD.test(term)) this.#lines += `${term}\n`;
  }

  /** `isKnown` says whether the index has a term. */
  to(term: string, isKnown: (term: string) => boolean): string[] {
    if (!WORD.test(term)) return [];
    const longer = this.#containing(term).filter((other) => other.length > term.length);
    const parts: string[] = [];
    for (let length = SHORTEST_PART; length < term.length; length++) {
      parts.push(term.slice(0, length));
      if (term.length - length >= SHORTEST_MODIFIER) parts.push(term.slice(-length));
    }
    return [
      ...longer.filter((other) => other.startsWith(term)),
      ...longer.filter((other) => other.length >= term.length + SHORTEST_MODIFIER && other.endsWith(term)),
      ...parts.filter(isKnown),
    ];
  }

  #containing(part: string): string[] {
    const [lines, found] = [this.#lines, new Array<string>()];
    for (let at = lines.indexOf(part); at >= 0;) {
      const end = lines.indexOf('\n', at);
      found.push(lines.slice(lines.lastIndexOf('\n', at) + 1, end));
      at = lines.indexOf(part, end);
    }
    return found;
  }
}
