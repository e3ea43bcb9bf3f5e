const NONE = -1;
/**
 * A posting takes three cells: the document's slot, the term's number, and the position of the term's previous
 * posting.
 */
const CELLS = 3;

/** A document's postings, which are contiguous. */
interface Run {
  firstPosting: number;
  length: number;
}

/** For each term, the slots of the documents that have it. Most terms are rare, so all share one array of linked lists. */
export class Postings {
  readonly #numbers = new Map<string, number>();
  /** The position of each term's newest posting, indexed by the term's number. */
  readonly #newest: number[] = [];
  #cells = new Int32Array(0);
  #used = 0;

  constructor(private readonly onNewTerm: (term: string) => void) {}

  get size(): number {
    return this.#used / CELLS;
  }

  has(term: string): boolean {
    return this.#numbers.has(term);
  }

  add(terms: readonly string[], slot: number): void {
    const needed = this.#used + CELLS * terms.length;
    if (needed > this.#cells.length) {
      const cells = new Int32Array(Math.ceil(1.5 * needed));
      cells.set(this.#cells);
      this.#cells = cells;
    }
    for (const number of Int32Array.from(terms, (term) => this.#numberOf(term)).toSorted()) {
      this.#cells[this.#used] = slot;
      this.#cells[this.#used + 1] = number;
      this.#cells[this.#used + 2] = this.#newest[number]!;
      this.#newest[number] = this.#used;
      this.#used += CELLS;
    }
  }

  /** The slots that contain a term, in insertion order, each with the term's frequency. */
  occurrencesOf(term: string): { slot: number; times: number }[] {
    const found: { slot: number; times: number }[] = [];
    const newest = this.#newest[this.#numbers.get(term) ?? NONE] ?? NONE;
    for (let at = newest; at !== NONE; at = this.#cells[at + 2]!) {
      const [slot, last] = [this.#cells[at]!, found.at(-1)];
      if (last?.slot === slot) last.times++;
      else found.push({ slot, times: 1 });
    }
    return found.toReversed();
  }

  /** Counts the terms that two documents share. Each document's postings are sorted by term number. */
  inCommon(a: Run, b: Run): number {
    let count = 0;
    for (let i = 0, j = 0; i < a.length && j < b.length;) {
      const difference =
        this.#cells[CELLS * (a.firstPosting + i) + 1]! - this.#cells[CELLS * (b.firstPosting + j) + 1]!;
      if (difference === 0) count++;
      if (difference <= 0) i++;
      if (difference >= 0) j++;
    }
    return count;
  }

  #numberOf(term: string): number {
    let number = this.#numbers.get(term);
    if (number === undefined) {
      number = this.#newest.push(NONE) - 1;
      this.#numbers.set(term, number);
      this.onNewTerm(term);
    }
    return number;
  }
}
