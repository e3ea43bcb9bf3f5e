const NONE = -1;

/** For each term, the slots of the documents that have it. Most terms are rare, so all share one array of linked lists. */
export class Postings {
  /** Where each term's newest posting stands. */
  readonly #heads = new Map<string, number>();
  /** Two cells to a posting: its slot, and where the term's posting before it stands. */
  #cells = new Int32Array(64);
  #used = 0;

  add(term: string, slot: number): void {
    if (this.#used === this.#cells.length) {
      const cells = new Int32Array(2 * Math.ceil(0.75 * this.#used));
      cells.set(this.#cells);
      this.#cells = cells;
    }
    this.#cells[this.#used] = slot;
    this.#cells[this.#used + 1] = this.#heads.get(term) ?? NONE;
    this.#heads.set(term, this.#used);
    this.#used += 2;
  }

  /** In the order of adding. */
  slotsOf(term: string): number[] {
    const slots: number[] = [];
    for (let at = this.#heads.get(term) ?? NONE; at !== NONE; at = this.#cells[at + 1]!)
      slots.push(this.#cells[at]!);
    return slots.toReversed();
  }
}
