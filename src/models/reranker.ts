import type { MaskedText } from '../domain/brands.js';
import type { Model } from './model.js';

/** A cross-encoder: it reads a query and a text together, which is slower than comparing their vectors. */
export interface Reranker extends Model {
  /** Scores from 0 to 1 how well each text answers the query. Rejects with `unavailable` on failure. */
  score(query: MaskedText, texts: readonly MaskedText[]): Promise<number[]>;
}
