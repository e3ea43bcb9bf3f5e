const [MOMENTUM, SCALE_MEMORY] = [0.9, 0.999];

/** Numbers that are learnt by Adam, with decoupled weight decay. Add to `gradient`, then `step`. */
export class Parameters {
  readonly values: Float32Array;
  readonly gradient: Float32Array;
  readonly #mean: Float32Array;
  readonly #square: Float32Array;
  #steps = 0;

  constructor(size: number, initial: () => number = () => 0) {
    this.values = Float32Array.from({ length: size }, initial);
    this.gradient = new Float32Array(size);
    this.#mean = new Float32Array(size);
    this.#square = new Float32Array(size);
  }

  step(rate: number, decay = 0): void {
    const [values, gradient, mean, square] = [this.values, this.gradient, this.#mean, this.#square];
    this.#steps++;
    const corrected = (rate * Math.sqrt(1 - SCALE_MEMORY ** this.#steps)) / (1 - MOMENTUM ** this.#steps);
    for (let i = 0; i < values.length; i++) {
      mean[i] = MOMENTUM * mean[i]! + (1 - MOMENTUM) * gradient[i]!;
      square[i] = SCALE_MEMORY * square[i]! + (1 - SCALE_MEMORY) * gradient[i]! ** 2;
      values[i]! -= (corrected * mean[i]!) / (Math.sqrt(square[i]!) + 1e-8) + rate * decay * values[i]!;
    }
    gradient.fill(0);
  }
}

/** Keeps the trained files small. */
export function rounded(value: number): number {
  return Number(value.toPrecision(4));
}
