/** The languages as the rules for names see them. A word that is listed here is less likely to be masked. */
import { NO_NAMES, type Language } from './language.js';
import { LANGUAGES } from './languages.js';
import { foldWord } from './words.js';

export { isCyrillic } from './languages.js';

const DETECTED = LANGUAGES.filter(({ names }) => names !== NO_NAMES);

/** One list of words, folded, from every language that has such rules. */
export function wordsOfAll(pick: (language: Language) => readonly string[]): ReadonlySet<string> {
  return new Set(DETECTED.flatMap(pick).map(foldWord));
}
