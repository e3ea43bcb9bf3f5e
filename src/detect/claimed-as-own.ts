import { wordsOfAll } from '../language/languages.js';
import { wordsIn } from '../language/words.js';
import { announces, isOnlyCuesAndLinks } from './scan.js';

const MINE = wordsOfAll(({ cues }) => cues?.mine);
const THEIRS = wordsOfAll(({ cues }) => cues?.theirs);
const FORWARDED = wordsOfAll(({ cues }) => cues?.forwarded);
/** How far back a text is read, in characters. */
const REACH = 2000;
const MOST_WORDS = 6;

/**
 * Whether a text ends in words such as "my IBAN is", which claim the next value for the speaker. The form is strict,
 * so "my sister's IBAN is" does not count.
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

/** Whether the next value may be somebody else's: it is quoted or forwarded, or follows a word such as "her". */
export function mayBeAnothers(text: string): boolean {
  const before = text.slice(-REACH);
  const isQuoted = (before.match(/["\u201c\u201d\u201e\u00ab\u00bb]/g) ?? []).length % 2 === 1;
  // A pasted text follows a line that ends in a colon, and a quoted reply has its own mark.
  if (isQuoted || /: *\n[^]*\S|(?:^|\n)>[^\n]*$/.test(before)) return true;
  if (wordsIn(before).some(({ folded }) => FORWARDED.has(folded))) return true;
  const sentence = wordsIn(before.split(/[.!?]\s|\n/).at(-1) ?? '');
  const possessive = sentence.findLast(({ folded }) => MINE.has(folded) || THEIRS.has(folded));
  return possessive !== undefined && THEIRS.has(possessive.folded);
}
