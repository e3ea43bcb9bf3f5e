import { readFileSync } from 'node:fs';
import { builtFile } from '../domain/built-file.js';

/** What a query wants. A `request` asks for help, and a `followup` means nothing without the turns before it. */
export const QUERY_KINDS = ['fact', 'history', 'request', 'followup', 'none'] as const;
export type QueryKind = (typeof QUERY_KINDS)[number];

/** What a message can say of its speaker that an agent must always respect. Each is also a predicate. */
export const STANDING_KINDS = [
  'allergic_to',
  'access_need',
  'contact_channel',
  'address_as',
  'language',
] as const;

/** A `preference` is any other lasting taste or constraint. A `change` corrects or replaces something said earlier. */
export const STATEMENT_KINDS = [...STANDING_KINDS, 'preference', 'change', 'other'] as const;
export type StatementKind = (typeof STATEMENT_KINDS)[number];

/** Whether a message holds something that may be asked for later. */
export const SALIENCES = ['salient', 'idle'] as const;
export type Salience = (typeof SALIENCES)[number];

/** A row of weights and a bias for each output. */
export interface Layer {
  weights: number[][];
  bias: number[];
}

/** A small network on the frozen encoder's state, with ReLU between its layers. `training/` makes it. */
export interface Head<Label extends string> {
  /** The name of the model whose states it reads. */
  encoder: string;
  labels: readonly Label[];
  layers: Layer[];
}

/** Probabilities that add up to 1. */
export type Odds<Label extends string> = Record<Label, number>;

/**
 * The encoder's vectors all point much the same way, so a bland message is near to every query. Taking what all
 * queries share out of each one mends that, and needs no change to the stored vectors.
 */
export interface Centre {
  /** The name of the embedder that it is for. */
  embedder: string;
  offset: number[];
  /** The usual product of a query less the offset with a text that is unrelated, and with itself. */
  unrelated: number;
  same: number;
}

export interface Heads {
  centre: Centre;
  query: Head<QueryKind>;
  statement: Head<StatementKind>;
  salience: Head<Salience>;
}

export function loadHeads(): Heads {
  return {
    salience: readTrained('salience') as Heads['salience'],
    centre: readTrained('centre') as Centre,
    query: readTrained('query') as Heads['query'],
    statement: readTrained('statement') as Heads['statement'],
  };
}

export function readTrained(name: string): unknown {
  return JSON.parse(readFileSync(builtFile(`models/trained/${name}.json`), 'utf8'));
}

export function runHead<Label extends string>(
  { labels, layers }: Head<Label>,
  state: Float32Array,
): Odds<Label> {
  const logits = layers.reduce(
    (input, layer, depth) =>
      applyLayer(layer, depth === 0 ? input : input.map((value) => Math.max(0, value))),
    state,
  );
  const odds = softmax(logits);
  return Object.fromEntries(labels.map((label, i) => [label, odds[i]])) as Odds<Label>;
}

export function applyLayer({ weights, bias }: Layer, input: Float32Array): Float32Array {
  return Float32Array.from(weights, (row, output) => {
    let sum = bias[output]!;
    for (let i = 0; i < row.length; i++) sum += row[i]! * input[i]!;
    return sum;
  });
}

export function softmax(logits: Float32Array): Float32Array {
  const highest = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - highest));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}
