import type { MemoryKind } from '../domain/records.js';
import type { MemoryRetention } from '../domain/retention.js';
import { LANGUAGES, wordsOfAll } from '../language/languages.js';
import { Phrases } from '../language/phrases.js';
import { wordsIn } from '../language/words.js';

const SMALL_TALK = wordsOfAll((language) => language.smallTalk);
const DECISIONS = new Phrases(LANGUAGES.map(({ decisions }) => [true, decisions] as const));

/** The class of a memory whose caller gave none. */
export function inferRetention(kind: MemoryKind, text: string): MemoryRetention {
  if (kind === 'procedure') return 'decision';
  const words = wordsIn(text);
  if (kind === 'message' && words.every(({ folded }) => SMALL_TALK.has(folded))) return 'transient';
  return DECISIONS.all(words).length > 0 ? 'decision' : 'episode';
}
