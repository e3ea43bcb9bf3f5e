import type { MaskedText } from '../domain/brands.js';
import type { Range } from '../domain/pii.js';
import { MemveilError } from '../platform/errors.js';
import type { Model } from './model.js';

export type Purpose = 'query' | 'passage';

/** Converts masked text to vectors. Vectors made under different `model` names cannot be compared. */
export interface Embedder extends Model {
  /** Undefined if the size is not known until the first vector arrives. */
  readonly dimensions: number | undefined;
  /** Set if the texts are sent to an external service. */
  readonly remote?: boolean;
  /** Set if the vectors are meaningful only for English. */
  readonly englishOnly?: boolean;
  /** Returns one unit vector for each text. Rejects with `unavailable` on failure. */
  embed(texts: readonly MaskedText[], purpose: Purpose): Promise<Float32Array[]>;
}

export function toUnitLength(vector: Float32Array): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  if (!(length > 0 && Number.isFinite(length))) throw new RangeError('The vector is zero or not finite');
  return vector.map((value) => value / length);
}

/** The embedder works, but rejected one of the texts. */
export class TextRefused extends MemveilError {
  constructor(status: number) {
    super('unavailable', `The embedder refused a text with HTTP ${status}.`);
  }
}

/** The result of one encoder pass over a text. Each array has one item for each model token. */
export interface TokenPass {
  vector: Float32Array;
  places: Range[];
  /** Empty without a head. */
  logits: Float32Array[];
  /** Empty unless `withStates` was set. */
  states: Float32Array[];
}

/** How many bits a hint has. */
export const HINT_BITS = 24;

/** A text with a hint for each character: bits that say what the word lists know about the character's word. */
export interface HintedText {
  text: string;
  hints: Uint32Array;
}

/** The local model that the heads run on. */
export interface HeadEncoder extends Embedder {
  /** The pooled state of unmasked text. Only a head may read it. It must never be stored or sent anywhere. */
  stateOf(text: string): Promise<Float32Array>;
  /**
   * Runs the head in the ONNX file `head` on texts, which may be unmasked. A resulting vector may be stored only
   * if the text was masked and `asEmbedded` was set. That option strips from the text what `embed` strips.
   */
  readTokens(
    texts: readonly (string | HintedText)[],
    options: { head?: string; withStates?: boolean; urgent?: boolean; asEmbedded?: boolean },
  ): Promise<TokenPass[]>;
  /** Whether the model has ever been loaded. */
  hasRun(): boolean;
}
