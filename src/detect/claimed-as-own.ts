import { wordsOfAll } from '../language/languages.js';
import { wordsIn } from '../language/words.js';
import { announces, isOnlyCuesAndLinks } from './scan.js';

const MINE = wordsOfAll(({ cues }) => cues?.mine);
const MOST_WORDS = 6;

/**
 * Whether a text ends in words such as "my IBAN is", which claim the next value for the speaker. The form is strict,
 * so "my sister's IBAN is" does not count. Showing another person's value does more harm than hiding one's own.
 */
export function claimsAsOwn(before: string, type: string): boolean {
  const clause =
    before
      .slice(-200)
      .split(/[.,;!?\n\]]/)
      .at(-1) ?? '';
  const words = wordsIn(clause).slice(-MOST_WORDS);
  const from = words.findLastIndex(({ folded }) => MINE.has(folded));
  const first = words[from];
  if (!first || !announces(clause.slice(first.start)).some((announced) => announced === type)) return false;
  return isOnlyCuesAndLinks(words.slice(from + 1));
}
