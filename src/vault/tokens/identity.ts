import { wordsIn } from '../../language/words.js';
import { plainView } from '../detect/plain-view.js';

/** A subscriber's number is its last digits, whatever country or trunk code comes before them. */
export const PHONE_TAIL = 9;

/** A value's words, with letter case, accents and pasting artefacts folded away. */
export function foldedWords(spelling: string): string[] {
  return wordsIn(plainView(spelling).text).map((word) => word.folded);
}

/** What all spellings of one value have in common. */
export function identityOf(type: string, spelling: string): string {
  const words = foldedWords(spelling);
  if (type === 'EMAIL') return plainView(spelling).text.toLowerCase();
  if (type === 'PHONE') return words.join('').slice(-PHONE_TAIL);
  return words.join(type === 'PERSON' ? ' ' : '') || spelling;
}
