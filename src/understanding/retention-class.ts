import type { MemoryKind } from '../domain/records.js';
import type { MemoryRetention } from '../domain/retention.js';
import { phrasesOfAll } from '../language/languages.js';
import { isSmallTalk } from '../language/small-talk.js';
import { wordsIn } from '../language/words.js';

const DECISIONS = phrasesOfAll(({ decisions }) => decisions);

/** The retention class of a memory whose caller gave none. */
export function inferRetention(kind: MemoryKind, text: string): MemoryRetention {
  if (kind === 'procedure') return 'decision';
  if (kind === 'message' && isSmallTalk(text)) return 'transient';
  return DECISIONS.all(wordsIn(text)).length > 0 ? 'decision' : 'episode';
}
