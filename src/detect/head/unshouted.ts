import { replaceSpans } from '../../domain/pii.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { wordsIn } from '../../language/words.js';

/**
 * Capitals say nothing where all words have them, and the encoder cuts such words into crumbs. So a shouted text is
 * put in lower case, but in English the words that no dictionary has keep their first capital.
 * Each character keeps its place.
 */
export function inSentenceCase(text: string): string {
  const lower = text.toLowerCase();
  if (/\p{Ll}/u.test(text) || !/\p{Lu}{2} \p{Lu}{2,} \p{Lu}{2,} /u.test(text) || lower.length !== text.length)
    return text;
  const words = wordsIn(lower);
  const isEnglish = (folded: string): boolean =>
    (flagsOf(folded) & (Is.Common | Is.Ordinary | Is.Rare)) !== 0;
  const others = words.filter(({ folded }) => /^[a-z]{3,}$/.test(folded) && !isEnglish(folded));
  const mostlyEnglish = 2 * words.filter(({ folded }) => isEnglish(folded)).length > words.length;
  const names = mostlyEnglish ? others : [];
  return replaceSpans(lower, names, ({ start, end }) => text.charAt(start) + lower.slice(start + 1, end));
}
