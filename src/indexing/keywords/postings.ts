const NONE = -1;
/**
 * A posting takes three cells: the document's slot, the term's number, and the position of the term's previous
 * posting.
 */
const CELLS = 3;

/** Scratch space for `inCommon`, indexed by a term's number. It is all zeros between calls. */
let counts = new Int32Array(0);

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
      const cells = new Int32Array(Math.ceil(1.25 * needed));
      cells.set(this.#cells);
      this.#cells = cells;
    }
    for (const term of terms) {
      const number = this.#numberOf(term);
      this.#cells[this.#used] = slot;
      this.#cells[this.#used + 1] = number;
      this.#cells[this.#used + 2] = this.#newest[number]!;
      this.#newest[number] = this.#used;
      this.#used += CELLS;
    }
  }

  /** The slot of each occurrence of a term, in insertion order. */
  slotsOf(term: string): number[] {
    const slots: number[] = [];
    const newest = this.#newest[this.#numbers.get(term) ?? NONE] ?? NONE;
    for (let at = newest; at !== NONE; at = this.#cells[at + 2]!) slots.push(this.#cells[at]!);
    return slots.toReversed();
  }

  /** Counts the terms that two documents share, each as often as both have it. */
  inCommon(a: Run, b: Run): number {
    if (counts.length < this.#newest.length) counts = new Int32Array(2 * this.#newest.length);
    const cells = this.#cells;
    const termAt = ({ firstPosting }: Run, i: number): number => cells[CELLS * (firstPosting + i) + 1]!;
    let common = 0;
    for (let i = 0; i < a.length; i++) counts[termAt(a, i)]!++;
    for (let i = 0; i < b.length; i++) if (counts[termAt(b, i)]!-- > 0) common++;
    for (const run of [a, b]) for (let i = 0; i < run.length; i++) counts[termAt(run, i)] = 0;
    return common;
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
