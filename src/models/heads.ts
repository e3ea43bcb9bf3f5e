import { readFileSync } from 'node:fs';
import { builtFile } from '../platform/built-file.js';

/** What a query wants. A `request` asks for help, and a `followup` means nothing without the turns before it. */
export const QUERY_KINDS = ['fact', 'history', 'request', 'followup', 'none'] as const;
export type QueryKind = (typeof QUERY_KINDS)[number];

/**
 * What a query implies about its answer: it contains a number, the assistant said it, or it spans several
 * messages.
 */
export const ANSWER_TRAITS = ['figure', 'byAssistant', 'several'] as const;
export type AnswerTrait = (typeof ANSWER_TRAITS)[number];

export type QueryOdds = Odds<QueryKind> & Record<AnswerTrait, number>;

/** Standing needs of a speaker, which an agent must always respect. Each is also a predicate. */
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

/** Whether a later query may need a message. */
export const SALIENCES = ['salient', 'idle'] as const;
export type Salience = (typeof SALIENCES)[number];

/** A row of weights and a bias for each output. */
export interface Layer {
  weights: readonly (Float32Array | number[])[];
  bias: number[];
}

/** A small network on the frozen encoder's state, with ReLU between its layers. `training/` makes it. */
export interface Head<Label extends string> {
  /** The name of the encoder that the head was trained on. */
  encoder: string;
  labels: readonly Label[];
  layers: Layer[];
}

/** Probabilities that add up to 1. */
export type Odds<Label extends string> = Record<Label, number>;

/**
 * Maps a query's vector to the vector that is searched for. A question does not read like its answer, and the
 * encoder's vectors all point in a similar direction. Correcting the query leaves the stored vectors unchanged.
 */
export interface Adapter extends Layer {
  /** The name of the embedder that the adapter was trained for. */
  embedder: string;
  /** The typical dot product of an adapted query with an unrelated text, and with the query itself. */
  unrelated: number;
  same: number;
}

/** A head on each token's state, which runs in the model worker. */
export interface TokenHeadFile {
  /** The path of its ONNX file. */
  file: string;
  /** Maps a span's `evidence` to the log-odds that the span is right. */
  calibration: Layer;
}

export interface Heads {
  adapter: Adapter;
  query: Head<QueryKind>;
  /** A row for each of `ANSWER_TRAITS`. */
  answer: Layer;
  statement: Head<StatementKind>;
  salience: Head<Salience>;
  facts: TokenHeadFile;
}

export function loadHeads(): Heads {
  return {
    adapter: readTrained('adapter') as Adapter,
    query: readTrained('query') as Heads['query'],
    answer: readTrained('answer') as Layer,
    statement: readTrained('statement') as Heads['statement'],
    salience: readTrained('salience') as Heads['salience'],
    facts: { file: builtFile('models/trained/facts.onnx'), calibration: readTrained('facts') as Layer },
  };
}

export function readQueryState({ query, answer }: Heads, state: Float32Array): QueryOdds {
  const [figure = 0, byAssistant = 0, several = 0] = applyLayer(answer, state).map(sigmoid);
  return { ...runHead(query, state), figure, byAssistant, several };
}

/** Reads a file of trained weights. Rows become `Float32Array`s, which multiply several times faster. */
export function readTrained(name: string): unknown {
  return JSON.parse(readFileSync(builtFile(`models/trained/${name}.json`), 'utf8'), (key, value: unknown) =>
    key === 'weights' ? (value as number[][]).map((row) => new Float32Array(row)) : value,
  );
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
  const outputs = new Float32Array(weights.length);
  for (let output = 0; output < outputs.length; output++) {
    const row = weights[output]!;
    // Each addition waits for the one before it, so two sums take half the time of one.
    let even = bias[output]!;
    let odd = row.length % 2 === 1 ? row.at(-1)! * input[row.length - 1]! : 0;
    for (let i = 1; i < row.length; i += 2) {
      even += row[i - 1]! * input[i - 1]!;
      odd += row[i]! * input[i]!;
    }
    outputs[output] = even + odd;
  }
  return outputs;
}

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

export function softmax(logits: Float32Array): Float32Array {
  const highest = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - highest));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}
