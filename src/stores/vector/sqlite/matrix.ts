import type { Blind } from '../../../domain/brands.js';
import { matches } from '../../../domain/records.js';
import { Interned } from '../../../platform/interned.js';
import { distinct, itemAt } from '../../../platform/lists.js';
import { hasPassed, type Instant } from '../../../platform/time.js';
import type { Neighbour, Point, VectorSearch } from '../port.js';
import { QuantisedVectors } from './quantised-vectors.js';

/** What a point costs beside its vector, roughly: ids, times and labels. */
const POINT_OVERHEAD_BYTES = 250;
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

  /** Adds points, or replaces those with the same id. */
  put(points: readonly Point[]): void {
    const latest = new Map(points.map((point) => [point.id, point]));
    this.remove([...latest.keys()]);
    this.add([...latest.values()]);
  }

  add(points: readonly Point[]): void {
    this.#makeRoom(points.length, points[0]?.vector.length ?? 0);
    for (const { vector, id, record, at, expiresAt, labels } of points) {
      this.#checkSize(vector.length);
      this.#rows.set(this.size, vector);
      this.#points.push({ id, record, at, expiresAt, labels: this.#labels.of(labels) });
    }
  }

  addBlock({ points, cells }: Block): void {
    const { labels, rows, steps } = JSON.parse(points) as BlockPoints;
    const dimensions = cells.length / (2 * rows.length);
    this.#makeRoom(rows.length, dimensions);
    this.#checkSize(dimensions);
    const shared = labels.map((list) => this.#labels.of(list));
    for (const row of rows)
      this.#points.push({
        id: row[0],
        record: row[1],
        at: row[2],
        expiresAt: row[3],
        labels: shared[row[4]]!,
      });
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

  /** Scans the points. A map of their ids would cost every load more than it saves the writes. */
  remove(ids: readonly string[]): void {
    const removed = new Set(ids);
    for (let row = this.size - 1; row >= 0; row--) {
      if (!removed.has(this.#points[row]!.id)) continue;
      this.#rows.remove(row);
      this.#points[row] = itemAt(this.#points, this.size - 1);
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
