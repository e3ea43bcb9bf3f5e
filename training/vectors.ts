import type { Layer } from '../src/models/heads.js';
import { rounded } from './adam.js';

/** The product of `input` with the row of a matrix that begins at cell `row`. */
export function dot(matrix: Float32Array, row: number, input: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < input.length; i++) sum += matrix[row + i]! * input[i]!;
  return sum;
}

export function addScaled(matrix: Float32Array, row: number, input: Float32Array, scale: number): void {
  for (let i = 0; i < input.length; i++) matrix[row + i]! += scale * input[i]!;
}

export function meanOf(vectors: readonly Float32Array[]): Float32Array {
  const mean = new Float32Array(vectors[0]!.length);
  for (const vector of vectors) addScaled(mean, 0, vector, 1 / vectors.length);
  return mean;
}

/**
 * The encoder's states all point much the same way, so they are centred and spread for fitting. `absorb` turns a
 * layer that was fitted so into one that reads the states as they are.
 */
export function standardiser(states: readonly Float32Array[]): {
  standardise: (state: Float32Array) => Float32Array;
  absorb: (layer: Layer) => Layer;
} {
  const centre = meanOf(states);
  const spread = meanOf(states.map((state) => state.map((value, i) => (value - centre[i]!) ** 2))).map(
    Math.sqrt,
  );
  return {
    standardise: (state) => state.map((value, i) => (value - centre[i]!) / spread[i]!),
    absorb(layer) {
      const weights = layer.weights.map((row) =>
        Array.from(row, (weight, i) => rounded(weight / spread[i]!)),
      );
      const bias = weights.map((row, output) =>
        rounded(row.reduce((sum, weight, i) => sum - weight * centre[i]!, layer.bias[output]!)),
      );
      return { weights, bias };
    },
  };
}
