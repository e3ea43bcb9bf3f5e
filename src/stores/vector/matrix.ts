import { exactSearch, MetricKind } from 'usearch';
import { Interned } from '../../domain/interned.js';
import { itemAt, topIndexes } from '../../domain/lists.js';
import { matches } from '../../domain/records.js';
import { hasPassed } from '../../domain/time.js';
import type { Neighbour, Point, VectorSearch } from './port.js';

/** What a point costs beside its vector, roughly: ids, times and labels. */
const POINT_OVERHEAD_BYTES = 280;

/** Asked for beyond the limit, in place of those that have expired and wait for the sweeper. */
const SPARE_ROWS = 20;

/** One space's vectors, side by side in memory for exact search. */
export class Matrix {
  readonly #points: Omit<Point, 'vector'>[] = [];
  readonly #rowOf = new Map<string, number>();
  readonly #labels = new Interned();
  #cells = new Float32Array(0);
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
      const point = { id, record, at, expiresAt, labels: this.#labels.of(labels) };
      this.#checkSize(vector);
      const row = this.#rowOf.get(point.id) ?? this.#points.length;
      this.#rowOf.set(point.id, row);
      this.#points[row] = point;
      this.#cells.set(vector, row * this.#dimensions);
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

  search({ vector, filter, now, limit }: VectorSearch): Neighbour[] {
    const points = this.#points;
    if (points.length === 0) return [];
    this.#checkSize(vector);
    const isEligible = (point: Omit<Point, 'vector'>): boolean =>
      !hasPassed(point.expiresAt, now) && matches(point, filter);

    // The vectorised search knows no filter. If enough of its nearest are eligible, no other row can be nearer.
    const cells = this.#cells.subarray(0, points.length * this.#dimensions);
    const count = Math.min(points.length, limit + SPARE_ROWS);
    const { keys, distances } = exactSearch(cells, vector, this.#dimensions, count, MetricKind.IP, 1);
    const nearest: Neighbour[] = [];
    for (let i = 0; i < count && nearest.length < limit; i++) {
      const point = itemAt(points, Number(keys[i]));
      if (isEligible(point)) nearest.push({ record: point.record, score: 1 - itemAt(distances, i) });
    }
    if (nearest.length === limit || count === points.length) return nearest;

    const scores = Float32Array.from(points, (point, row) =>
      isEligible(point) ? dot(vector, cells, row * this.#dimensions) : -Infinity,
    );
    return topIndexes(scores, limit).map((row) => ({
      record: itemAt(points, row).record,
      score: itemAt(scores, row),
    }));
  }

  #reserve(rows: number): void {
    const needed = rows * this.#dimensions;
    if (needed <= this.#cells.length) return;
    const cells = new Float32Array(Math.max(needed, Math.ceil(this.#cells.length * 1.25)));
    cells.set(this.#cells);
    this.#cells = cells;
  }

  #checkSize(vector: Float32Array): void {
    if (vector.length !== this.#dimensions) throw new RangeError('A space holds vectors of one size');
  }
}

/** Four sums at once let the processor overlap the multiplications. */
function dot(vector: Float32Array, cells: Float32Array, offset: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let i = 0;
  for (; i + 3 < vector.length; i += 4) {
    a += vector[i]! * cells[offset + i]!;
    b += vector[i + 1]! * cells[offset + i + 1]!;
    c += vector[i + 2]! * cells[offset + i + 2]!;
    d += vector[i + 3]! * cells[offset + i + 3]!;
  }
  for (; i < vector.length; i++) a += vector[i]! * cells[offset + i]!;
  return a + b + c + d;
}
