import { exactSearch, MetricKind } from 'usearch';

/** A cell's fine byte counts in units of 1/`PARTS` of the coarse byte's step. */
const PARTS = 254;

interface Packed {
  /** The coarse bytes of every vector, and then their fine bytes. */
  cells: Buffer;
  steps: number[];
}

/**
 * Unit vectors, quantised to a coarse byte and a fine byte for each dimension. The coarse bytes are quick to scan,
 * and give a cosine to within 0.003. Both bytes give it to within 0.00002. These bounds hold because the rotation
 * spreads a vector evenly over its dimensions.
 */
export class QuantisedVectors {
  #coarse = new Int8Array(0);
  #fine = new Int8Array(0);
  readonly #steps: number[] = [];

  constructor(readonly dimensions: number) {}

  get bytes(): number {
    return 2 * this.#coarse.length;
  }

  reserve(rows: number): void {
    if (rows * this.dimensions <= this.#coarse.length) return;
    const length = Math.max(rows * this.dimensions, Math.ceil(this.#coarse.length * 1.25));
    this.#coarse = grown(this.#coarse, length);
    this.#fine = grown(this.#fine, length);
  }

  set(row: number, vector: Float32Array): void {
    const step = stepOf(vector);
    const [coarse, fine, offset] = [this.#coarse, this.#fine, row * this.dimensions];
    for (let i = 0; i < vector.length; i++) {
      const steps = vector[i]! / step;
      const whole = rounded(steps);
      coarse[offset + i] = whole;
      fine[offset + i] = rounded((steps - whole) * PARTS);
    }
    this.#steps[row] = step;
  }

  /** Adds rows at the end. There must be room for them. */
  append({ cells, steps }: Packed): void {
    const [offset, length] = [this.#steps.length * this.dimensions, cells.length / 2];
    this.#coarse.set(new Int8Array(cells.buffer, cells.byteOffset, length), offset);
    this.#fine.set(new Int8Array(cells.buffer, cells.byteOffset + length, length), offset);
    this.#steps.push(...steps);
  }

  packed(): Packed {
    const length = this.#steps.length * this.dimensions;
    const halves = [this.#coarse, this.#fine].map(({ buffer }) => Buffer.from(buffer, 0, length));
    return { cells: Buffer.concat(halves), steps: [...this.#steps] };
  }

  /** The last row fills the gap, and its own place is wiped. */
  remove(row: number): void {
    const [size, last] = [this.dimensions, this.#steps.length - 1];
    for (const cells of [this.#coarse, this.#fine])
      cells.copyWithin(row * size, last * size, (last + 1) * size).fill(0, last * size, (last + 1) * size);
    this.#steps.copyWithin(row, last).pop();
  }

  /** Returns row numbers, nearest first, judged by the coarse bytes alone. */
  roughlyNearest(vector: Float32Array, count: number): BigUint64Array {
    const step = stepOf(vector);
    const query = new Int8Array(vector.length);
    for (let i = 0; i < vector.length; i++) query[i] = rounded(vector[i]! / step);
    const cells = this.#coarse.subarray(0, this.#steps.length * this.dimensions);
    return exactSearch(cells, query, this.dimensions, count, MetricKind.Cos, 1).keys;
  }

  cosine(row: number, vector: Float32Array): number {
    const [coarse, fine, offset] = [this.#coarse, this.#fine, row * this.dimensions];
    let sum = 0;
    for (let i = 0; i < vector.length; i++)
      sum += vector[i]! * (coarse[offset + i]! * PARTS + fine[offset + i]!);
    return (sum * this.#steps[row]!) / PARTS;
  }
}

/** The quantisation step, chosen so that the largest component is 127 steps. */
function stepOf(vector: Float32Array): number {
  let largest = 0;
  for (let i = 0; i < vector.length; i++) largest = Math.max(largest, Math.abs(vector[i]!));
  return largest / 127;
}

/** Rounds a value that fits in a signed byte. Truncating a positive number is faster than `Math.round`. */
function rounded(value: number): number {
  return ((value + 128.5) | 0) - 128;
}

function grown(cells: Int8Array, length: number): Int8Array<ArrayBuffer> {
  const larger = new Int8Array(length);
  larger.set(cells);
  return larger;
}
