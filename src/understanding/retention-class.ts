import type { MemoryKind } from '../domain/records.js';
import type { MemoryRetention } from '../domain/retention.js';
import { phrasesOfAll, wordsOfAll } from '../language/languages.js';
import { wordsIn } from '../language/words.js';

const SMALL_TALK = wordsOfAll((language) => language.smallTalk);
const DECISIONS = phrasesOfAll(({ decisions }) => decisions);

/** The class of a memory whose caller gave none. */
export function inferRetention(kind: MemoryKind, text: string): MemoryRetention {
  if (kind === 'procedure') return 'decision';
  if (kind === 'message' && isSmallTalk(text)) return 'transient';
  return DECISIONS.all(wordsIn(text)).length > 0 ? 'decision' : 'episode';
}

export function isSmallTalk(text: string): boolean {
  const isIdle = (part: string): boolean => wordsIn(part).every(({ folded }) => SMALL_TALK.has(folded));
  // The first words settle nearly every text, however long it is.
  return isIdle(text.slice(0, Math.max(0, text.lastIndexOf(' ', 100)))) && isIdle(text);
}
