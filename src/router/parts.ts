import type { Signals } from '../domain/signals.js';
import type { MemoryParts } from '../memory/parts.js';
import type { Classify } from './intent.js';
import type { KeywordIndexes } from './keyword-indexes.js';

export interface RouterParts extends MemoryParts {
  classify: Classify;
  keywords: KeywordIndexes;
  weights: Readonly<Signals>;
}
