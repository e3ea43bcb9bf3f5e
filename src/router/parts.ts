import type { MemoryParts } from '../memory/parts.js';
import type { Classify } from './intent.js';
import type { KeywordIndexes } from './keyword-indexes.js';
import type { Profiles } from './profile.js';
import type { Ranker } from './ranking/ranker.js';

export interface RouterParts extends MemoryParts {
  classify: Classify;
  keywords: KeywordIndexes;
  profiles: Profiles;
  ranker: Ranker;
}
