import type { Blind } from '../../../domain/brands.js';
import { matches } from '../../../domain/records.js';
import { Interned } from '../../../platform/interned.js';
import { distinct, itemAt } from '../../../platform/lists.js';
import { hasPassed, type Instant } from '../../../platform/time.js';
import type { Neighbour, Point, VectorSearch } from '../port.js';
import { QuantisedVectors } from './quantised-vectors.js';

/** What a point costs beside its vector, roughly: ids, times and labels. */
const POINT_OVERHEAD_BYTES = 290;
/** Extra candidates. They are added twice: for errors in the coarse order, and for expired points not yet purged. */
const SPARE_ROWS = 20;

/** Points as they are stored. This is a stored format. */
export interface Block {
  /** A `BlockPoints`, as JSON. */
  points: string;
  cells: Buffer;
}

interface BlockPoints {
  labels: (readonly Blind[])[];
  /** A row's `labels` is a position in the list above. */
  rows: [id: string, record: string, at: Instant, expiresAt: Instant | null, labels: number][];
  steps: number[];
}

/** One space's points in memory. A search scans all points at low precision, then rescores the nearest. */
export class Matrix {
  readonly #points: Omit<Point, 'vector'>[] = [];
  readonly #rowOf = new Map<string, number>();
  readonly #labels = new Interned();
  #rows = new QuantisedVectors(0);

  /** Preallocates room for `expected` points. */
  constructor(private readonly expected = 0) {}

  get size(): number {
    return this.#points.length;
  }

  get bytes(): number {
    return this.#rows.bytes + (this.#points.length + 1) * POINT_OVERHEAD_BYTES;
  }

  put(points: readonly Point[]): void {
    this.#makeRoom(points.length, points[0]?.vector.length ?? 0);
    for (const { vector, id, record, at, expiresAt, labels } of points) {
      this.#checkSize(vector.length);
      const row = this.#rowOf.get(id) ?? this.#points.length;
      this.#rowOf.set(id, row);
      this.#points[row] = { id, record, at, expiresAt, labels: this.#labels.of(labels) };
      this.#rows.set(row, vector);
    }
  }

  putBlock({ points, cells }: Block): void {
    const { labels, rows, steps } = JSON.parse(points) as BlockPoints;
    this.remove(rows.map(([id]) => id));
    const dimensions = cells.length / (2 * rows.length);
    this.#makeRoom(rows.length, dimensions);
    this.#checkSize(dimensions);
    const shared = labels.map((list) => this.#labels.of(list));
    for (const [id, record, at, expiresAt, position] of rows) {
      this.#rowOf.set(id, this.size);
      this.#points.push({ id, record, at, expiresAt, labels: itemAt(shared, position) });
    }
    this.#rows.append({ cells, steps });
  }

  toBlock(): Block {
    const { cells, steps } = this.#rows.packed();
    const labels = distinct(this.#points.map((point) => point.labels));
    const rows: BlockPoints['rows'] = this.#points.map(({ id, record, at, expiresAt, labels: own }) => [
      id,
      record,
      at,
      expiresAt,
      labels.indexOf(own),
    ]);
    return { points: JSON.stringify({ labels, rows, steps } satisfies BlockPoints), cells };
  }

  remove(ids: readonly string[]): void {
    for (const id of ids) {
      const row = this.#rowOf.get(id);
      if (row === undefined) continue;
      this.#rows.remove(row);
      const moved = itemAt(this.#points, this.#points.length - 1);
      this.#points[row] = moved;
      this.#rowOf.set(moved.id, row);
      this.#rowOf.delete(id);
      this.#points.pop();
    }
  }

  search(search: VectorSearch): Neighbour[] {
    const { vector, limit } = search;
    if (this.#points.length === 0) return [];
    this.#checkSize(vector.length);
    return this.#candidates(search, limit + SPARE_ROWS)
      .map((row) => ({ record: itemAt(this.#points, row).record, score: this.#rows.cosine(row, vector) }))
      .toSorted((a, b) => b.score - a.score)
      .slice(0, limit);
  }

  /** The scan cannot filter. If too few of its nearest rows pass the filter, it is repeated for all rows. */
  #candidates({ vector, filter, now }: VectorSearch, wanted: number): number[] {
    const among = (count: number): number[] => {
      const rows: number[] = [];
      for (const key of this.#rows.roughlyNearest(vector, count)) {
        const point = itemAt(this.#points, Number(key));
        if (!hasPassed(point.expiresAt, now) && matches(point, filter)) rows.push(Number(key));
        if (rows.length === wanted) break;
      }
      return rows;
    };
    const all = this.#points.length;
    const rows = wanted + SPARE_ROWS < all ? among(wanted + SPARE_ROWS) : [];
    return rows.length === wanted ? rows : among(all);
  }

  #makeRoom(added: number, dimensions: number): void {
    if (this.size === 0) this.#rows = new QuantisedVectors(dimensions);
    this.#rows.reserve(Math.max(this.expected, this.size + added));
  }

  #checkSize(dimensions: number): void {
    if (dimensions !== this.#rows.dimensions) throw new RangeError('A space holds vectors of one size');
  }
}
