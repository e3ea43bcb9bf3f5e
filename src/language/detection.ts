/** The languages as the detection of personal data sees them. A word that is listed here is less likely to be masked. */
import type { Language } from './language.js';
import { LANGUAGES } from './languages.js';
import { undetected } from './undetected.js';
import { foldWord } from './words.js';

export { isCyrillic } from './languages.js';

const DETECTED = LANGUAGES.filter(({ names }) => names !== undetected.names);

/** One list of words, folded, from every language in which personal data is detected. */
export function wordsOfAll(pick: (language: Language) => readonly string[]): ReadonlySet<string> {
  return new Set(DETECTED.flatMap(pick).map(foldWord));
}
