import type { MaskedText } from '../domain/brands.js';
import type { Progress } from '../platform/progress.js';

/** A cross-encoder: it reads a query and a text together, which is slower than comparing their vectors. */
export interface Reranker {
  readonly model: string;
  /** Gets the model ready. Never rejects: a failure shows in `problem`, and is retried in the background. */
  start(progress?: Progress): Promise<void>;
  problem(): string | null;
  /** Scores from 0 to 1 how well each text answers the query. Rejects with `unavailable` on failure. */
  score(query: MaskedText, texts: readonly MaskedText[]): Promise<number[]>;
  close(): Promise<void>;
}
