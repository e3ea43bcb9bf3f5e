import { itemAt } from '../../platform/lists.js';
import { HINT_BITS, toUnitLength, type HintedText, type TokenPass } from '../embedder.js';
import { sigmoid } from '../heads.js';
import type { WordTag } from '../tagger.js';
import { MAX_TOKENS, type Encoder, type TokenHead } from './encoder.js';
import type { VectorShape } from './protocol.js';

/** Queues one sequence of token ids for the model, and resolves with its rows. */
export type Run = (ids: readonly number[]) => Promise<Float32Array[]>;

/** The most model tokens that a cross-encoder reads of a query, and of a text. */
const PAIR_TOKENS = { query: 64, text: 160 };

export async function embedText(
  encoder: Encoder,
  run: Run,
  text: string,
  shape: VectorShape,
): Promise<Float32Array> {
  return pooled(await run(encoder.tokenise(text)), shape);
}

/** One encoder pass gives both the text's vector and the head's logits for each token. */
export async function readTokens(
  encoder: Encoder,
  run: Run,
  input: string | HintedText,
  { head, withStates, ...shape }: VectorShape & { head: TokenHead | undefined; withStates: boolean },
): Promise<TokenPass> {
  const { ids, places } = encoder.locate(typeof input === 'string' ? input : input.text);
  const rows = await run(ids);
  const states =
    typeof input === 'string'
      ? rows
      : places.map(({ start, end }, i) => withHint(itemAt(rows, i), start < end ? input.hints[start]! : 0));
  const logits = (await head?.(states)) ?? [];
  return { vector: pooled(states, shape), places, logits, states: withStates ? states : [] };
}

function withHint(row: Float32Array, hint: number): Float32Array {
  const state = new Float32Array(row.length + HINT_BITS);
  state.set(row);
  for (let bit = 0; bit < HINT_BITS; bit++) state[row.length + bit] = (hint >> bit) & 1;
  return state;
}

/** A row begins with the last layer's state. */
function pooled(rows: readonly Float32Array[], { pooling, dimensions }: VectorShape): Float32Array {
  const sum = new Float32Array(dimensions);
  for (const row of pooling === 'first' ? rows.slice(0, 1) : rows)
    for (let i = 0; i < dimensions; i++) sum[i]! += row[i]!;
  return toUnitLength(sum);
}

/** The probability that a text answers a query. RoBERTa separates the two with a doubled end token. */
export async function scorePair(encoder: Encoder, run: Run, query: string, text: string): Promise<number> {
  const [opening = 0, closing = 0] = encoder.tokenise('');
  const first = encoder.tokenise(query).slice(1, -1).slice(-PAIR_TOKENS.query);
  const second = encoder.tokenise(text).slice(1, -1).slice(0, PAIR_TOKENS.text);
  const rows = await run([opening, ...first, closing, closing, ...second, closing]);
  return sigmoid(itemAt(itemAt(rows, 0), 0));
}

/** The tokenizer gives no offsets, so each word is tokenised alone, and takes the label of its first piece. */
export async function tagWords(encoder: Encoder, run: Run, words: readonly string[]): Promise<WordTag[]> {
  const [opening = 0, closing = 0] = encoder.tokenise('');
  const room = Math.floor((MAX_TOKENS - 2) / words.length);
  const ids = [opening];
  const firstPieces = words.map((word) => {
    const position = ids.length;
    ids.push(...encoder.tokenise(word).slice(1, -1).slice(0, room));
    return position;
  });
  const rows = await run([...ids, closing]);
  return firstPieces.map((position) => toTag(itemAt(rows, position), encoder.labels));
}

function toTag(logits: Float32Array, labels: readonly string[]): WordTag {
  const highest = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - highest));
  const share = (counts: (label: string) => boolean): number =>
    weights.reduce((sum, weight, i) => sum + (counts(labels[i] ?? '') ? weight : 0), 0) /
    weights.reduce((sum, weight) => sum + weight);
  return {
    person: share((label) => label.includes('PER')),
    other: share((label) => label !== 'O' && !label.includes('PER')),
  };
}
