import type { ForgetParts } from './forget/parts.js';
import type { Embedder, HeadEncoder } from './models/embedder.js';
import type { Heads } from './models/heads.js';
import type { Llm } from './models/llm.js';
import type { Reranker } from './models/reranker.js';
import type { Tagger } from './models/tagger.js';

export interface MemoryParts extends ForgetParts {
  /** Null when the operator chose to go without vector search. */
  embedder: Embedder | null;
  /** What the heads run on. Null in the set-up with no model. */
  encoder: HeadEncoder | null;
  heads: Heads;
  tagger: Tagger | null;
  reranker: Reranker | null;
  llm: Llm | null;
}
