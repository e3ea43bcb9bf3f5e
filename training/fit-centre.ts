import { mean } from '../src/eval/measures.js';
import type { Centre } from '../src/models/heads.js';
import { rounded } from './adam.js';

/** How much of the mean query is taken out of each. Some of what they share is worth keeping. */
const SHARE = 0.6;

export function fitCentre(
  embedder: string,
  queries: readonly Float32Array[],
  texts: readonly Float32Array[],
): Centre {
  const [query, text] = [meanOf(queries), meanOf(texts)];
  const offset = query.map((value) => rounded(SHARE * value));
  const unrelated = dot(query, text) - dot(offset, text);
  return { embedder, offset, unrelated: rounded(unrelated), same: rounded(1 - dot(offset, query)) };
}

function meanOf(vectors: readonly Float32Array[]): number[] {
  return Array.from(vectors[0]!, (_, i) => mean(vectors.map((vector) => vector[i]!)));
}

function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, value, i) => sum + value * b[i]!, 0);
}
