import { exactSearch, MetricKind } from 'usearch';
import { Interned } from '../../domain/interned.js';
import { itemAt } from '../../domain/lists.js';
import { matches } from '../../domain/records.js';
import { hasPassed } from '../../domain/time.js';
import type { Neighbour, Point, VectorSearch } from './port.js';

/** What a point costs beside its vector, roughly: ids, times and labels. */
const POINT_OVERHEAD_BYTES = 280;
/** Asked for beyond the limit, in place of those that have expired and wait for the sweeper. */
const SPARE_ROWS = 20;

/** One space's vectors, side by side in memory with a byte to a dimension. A search compares the query with all of them. */
export class Matrix {
  readonly #points: Omit<Point, 'vector'>[] = [];
  readonly #rowOf = new Map<string, number>();
  readonly #labels = new Interned();
  #cells = new Int8Array(0);
  #dimensions = 0;

  /** Room for `expected` points is made at once. */
  constructor(private readonly expected = 0) {}

  get bytes(): number {
    return this.#cells.byteLength + (this.#points.length + 1) * POINT_OVERHEAD_BYTES;
  }

  put(points: readonly Point[]): void {
    if (this.#points.length === 0) this.#dimensions = points[0]?.vector.length ?? 0;
    this.#reserve(Math.max(this.expected, this.#points.length + points.length));
    for (const { vector, id, record, at, expiresAt, labels } of points) {
      this.#checkSize(vector);
      const row = this.#rowOf.get(id) ?? this.#points.length;
      this.#rowOf.set(id, row);
      this.#points[row] = { id, record, at, expiresAt, labels: this.#labels.of(labels) };
      quantise(vector, this.#cells, row * this.#dimensions);
    }
  }

  remove(ids: readonly string[]): void {
    const size = this.#dimensions;
    for (const id of ids) {
      const row = this.#rowOf.get(id);
      if (row === undefined) continue;
      // The last row fills the gap.
      const last = this.#points.length - 1;
      const moved = itemAt(this.#points, last);
      this.#cells
        .copyWithin(row * size, last * size, (last + 1) * size)
        .fill(0, last * size, (last + 1) * size);
      this.#points[row] = moved;
      this.#rowOf.set(moved.id, row);
      this.#rowOf.delete(id);
      this.#points.pop();
    }
  }

  search(search: VectorSearch): Neighbour[] {
    const all = this.#points.length;
    if (all === 0) return [];
    this.#checkSize(search.vector);
    // The vectorised search knows no filter. If enough of its nearest are eligible, no other row can be nearer.
    const count = Math.min(all, search.limit + SPARE_ROWS);
    const found = this.#eligibleAmong(count, search);
    return found.length === search.limit || count === all ? found : this.#eligibleAmong(all, search);
  }

  /** Of the `count` nearest rows. */
  #eligibleAmong(count: number, { vector, filter, now, limit }: VectorSearch): Neighbour[] {
    const cells = this.#cells.subarray(0, this.#points.length * this.#dimensions);
    const query = quantise(vector, new Int8Array(this.#dimensions), 0);
    const { keys, distances } = exactSearch(cells, query, this.#dimensions, count, MetricKind.Cos, 1);
    const found: Neighbour[] = [];
    for (let i = 0; i < count && found.length < limit; i++) {
      const point = itemAt(this.#points, Number(keys[i]));
      if (!hasPassed(point.expiresAt, now) && matches(point, filter))
        found.push({ record: point.record, score: 1 - itemAt(distances, i) });
    }
    return found;
  }

  #reserve(rows: number): void {
    const needed = rows * this.#dimensions;
    if (needed <= this.#cells.length) return;
    const cells = new Int8Array(Math.max(needed, Math.ceil(this.#cells.length * 1.25)));
    cells.set(this.#cells);
    this.#cells = cells;
  }

  #checkSize(vector: Float32Array): void {
    if (vector.length !== this.#dimensions) throw new RangeError('A space holds vectors of one size');
  }
}

/** Turning spreads a vector evenly over its dimensions, so a byte for each moves a cosine by less than 0.003. */
function quantise(vector: Float32Array, cells: Int8Array, offset: number): Int8Array {
  let largest = 0;
  for (let i = 0; i < vector.length; i++) largest = Math.max(largest, Math.abs(vector[i]!));
  const scale = 127 / largest;
  // Rounds by cutting off a positive number, which is faster than `Math.round`.
  for (let i = 0; i < vector.length; i++) cells[offset + i] = ((vector[i]! * scale + 128.5) | 0) - 128;
  return cells;
}
