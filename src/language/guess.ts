import { languageByAlphabet } from './alphabets.js';
import type { Language } from './language.js';
import { LANGUAGES } from './languages.js';
import { foldWord, typedForms, type Word } from './words.js';

/** What a text shows of its language. */
export interface Guess {
  /** The languages with the most signs: several in a tie, and all when there is no sign. */
  likeliest: readonly Language[];
  /** How many more signs they have than any other. 0 in a tie. */
  lead: number;
}

/** For each stop word, the places in `LANGUAGES` of those that it is a sign of. */
const SIGNS = new Map<string, number[]>();
for (const [place, { stopWords, falseFriends = [] }] of LANGUAGES.entries()) {
  const signs = stopWords.filter((word) => !falseFriends.includes(word));
  for (const word of new Set(signs.flatMap(typedForms).map(foldWord)))
    SIGNS.set(word, [...(SIGNS.get(word) ?? []), place]);
}

/** A language's own alphabet settles the guess. Otherwise each stop word counts as a sign, and so do telling accents. */
export function guessLanguage(text: string, words: readonly Word[]): Guess {
  const isAscii = !/\P{ASCII}/u.test(text);
  const byAlphabet = isAscii ? undefined : languageByAlphabet(text);
  if (byAlphabet) return { likeliest: [byAlphabet], lead: Infinity };
  const signs = LANGUAGES.map(({ letters }) => Number(!isAscii && letters?.test(text) === true));
  for (const { folded } of words) {
    const places = SIGNS.get(folded);
    if (places) for (const place of places) signs[place] = (signs[place] ?? 0) + 1;
  }
  const [most = 0, second = 0] = signs.toSorted((a, b) => b - a);
  return { likeliest: LANGUAGES.filter((_, place) => signs[place] === most), lead: most - second };
}
