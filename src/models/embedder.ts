import type { MaskedText } from '../domain/brands.js';
import type { Range } from '../domain/pii.js';
import { MemveilError } from '../platform/errors.js';
import type { Progress } from '../platform/progress.js';

export type Purpose = 'query' | 'passage';

/** Turns masked text into vectors. It can be given nothing else. */
export interface Embedder {
  /** Names the model. Vectors made under different names cannot be compared. */
  readonly model: string;
  /** Undefined when only the first vector will tell. */
  readonly dimensions: number | undefined;
  /** Set when the texts go to a service. */
  readonly remote?: boolean;
  /** Set when its vectors say nothing of the meaning of other languages. */
  readonly englishOnly?: boolean;
  /** Gets the model ready. Never rejects: a failure shows in `problem`, and is retried in the background. */
  start(progress?: Progress): Promise<void>;
  /** Why it cannot embed just now, in words for the operator; null when it can, as far as it knows. */
  problem(): string | null;
  /** One unit vector for each text. Rejects with `unavailable` when it cannot. */
  embed(texts: readonly MaskedText[], purpose: Purpose): Promise<Float32Array[]>;
  close(): Promise<void>;
}

export function toUnitLength(vector: Float32Array): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  if (!(length > 0 && Number.isFinite(length))) throw new RangeError('The vector has no direction');
  return vector.map((value) => value / length);
}

/** The embedder works, but will not take one of the texts that it was given. */
export class TextRefused extends MemveilError {
  constructor(status: number) {
    super('unavailable', `The embedder refused a text with HTTP ${status}.`);
  }
}

/** One pass of the encoder over a text. Each list has an item for each token. */
export interface TokenPass {
  vector: Float32Array;
  places: Range[];
  /** Empty without a head. */
  logits: Float32Array[];
  /** Empty unless they were asked for. */
  states: Float32Array[];
}

/** How many bits a hint has. */
export const HINT_BITS = 24;

/** A text, and for each of its characters what the word lists know of the word that it is in. */
export interface HintedText {
  text: string;
  hints: Uint32Array;
}

/** The local model that the heads run on. */
export interface HeadEncoder extends Embedder {
  /** The state of a text that is not masked. It is for a head to read, and must never be stored or sent anywhere. */
  stateOf(text: string): Promise<Float32Array>;
  /**
   * Runs the head in an ONNX file on texts that need not be masked. A pass's vector may be stored only if its text was,
   * and if it was read `asEmbedded`, which leaves out what `embed` does.
   */
  readTokens(
    texts: readonly (string | HintedText)[],
    options: { head?: string; withStates?: boolean; urgent?: boolean; asEmbedded?: boolean },
  ): Promise<TokenPass[]>;
  /** Whether it has ever been loaded. */
  hasRun(): boolean;
}
