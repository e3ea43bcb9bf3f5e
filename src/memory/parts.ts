import type { ForgetParts } from '../forget/parts.js';
import type { Embedder } from '../models/embedder.js';
import type { Llm } from '../models/llm.js';
import type { NameTagger } from '../models/tagger.js';

export interface MemoryParts extends ForgetParts {
  /** Null when the operator chose to go without vector search. */
  embedder: Embedder | null;
  tagger: NameTagger | null;
  llm: Llm | null;
}
