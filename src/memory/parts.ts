import type { ForgetParts } from '../forget/parts.js';
import type { Embedder } from '../models/embedder.js';

export interface MemoryParts extends ForgetParts {
  /** Null when the operator chose to go without vector search. */
  embedder: Embedder | null;
}
