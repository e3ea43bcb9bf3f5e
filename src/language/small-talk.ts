import { wordsOfAll } from './languages.js';
import { wordsIn } from './words.js';

const SMALL_TALK = wordsOfAll((language) => language.smallTalk);

export function isSmallTalk(text: string): boolean {
  const isIdle = (part: string): boolean => wordsIn(part).every(({ folded }) => SMALL_TALK.has(folded));
  // The first words settle nearly every text, however long it is.
  return isIdle(text.slice(0, Math.max(0, text.lastIndexOf(' ', 100)))) && isIdle(text);
}
