import type { KeywordIndexes } from './indexing/keywords/keyword-indexes.js';
import type { MemoryParts } from './memory-parts.js';
import type { Classify } from './router/intent.js';
import type { Profiles } from './router/profile.js';
import type { Ranker } from './router/ranking/ranker.js';

export interface RouterParts extends MemoryParts {
  classify: Classify;
  keywords: KeywordIndexes;
  profiles: Profiles;
  ranker: Ranker;
}
