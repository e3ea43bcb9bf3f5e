import { itemAt } from '../../domain/lists.js';
import { toUnitLength } from '../embedder.js';
import type { Pooling } from '../hub/catalog.js';
import type { WordTag } from '../tagger.js';
import { MAX_TOKENS, type Encoder } from './encoder.js';

/** Runs one sequence of token ids through the model, when its turn comes. */
export type Run = (ids: readonly number[]) => Promise<Float32Array[]>;

/** A cross-encoder reads this many tokens of a query, and of a text. */
const PAIR_TOKENS = { query: 64, text: 160 };

export async function embedText(
  encoder: Encoder,
  run: Run,
  text: string,
  pooling: Pooling,
): Promise<Float32Array> {
  const rows = await run(encoder.tokenise(text));
  if (pooling === 'first') return toUnitLength(itemAt(rows, 0));
  const sum = new Float32Array(itemAt(rows, 0).length);
  for (const row of rows) for (let i = 0; i < sum.length; i++) sum[i]! += row[i]!;
  return toUnitLength(sum);
}

/** How probable it is that a text answers a query. RoBERTa parts the two with a doubled end mark. */
export async function scorePair(encoder: Encoder, run: Run, query: string, text: string): Promise<number> {
  const [opening = 0, closing = 0] = encoder.tokenise('');
  const first = encoder.tokenise(query).slice(1, -1).slice(-PAIR_TOKENS.query);
  const second = encoder.tokenise(text).slice(1, -1).slice(0, PAIR_TOKENS.text);
  const rows = await run([opening, ...first, closing, closing, ...second, closing]);
  return 1 / (1 + Math.exp(-itemAt(itemAt(rows, 0), 0)));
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
