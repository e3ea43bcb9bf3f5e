import { english } from './en/index.js';
import { french } from './fr/index.js';
import type { Language } from './language.js';
import { Phrases } from './phrases.js';
import { russian } from './ru/index.js';
import { foldWord } from './words.js';

export const LANGUAGES: readonly Language[] = [english, russian, french];

const ENGLISH = new Set(english.stopWords);
const FRENCH = new Set(french.stopWords);

export function isCyrillic(folded: string): boolean {
  return /^[а-я]/.test(folded);
}

export function languageOfWord(folded: string): Language {
  return isCyrillic(folded) ? russian : english;
}

/** The language of a text as a whole. French and English share their letters, so their stop words decide. */
export function languageOf(text: string): Language {
  if (/[а-я]{2}/i.test(text)) return russian;
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words.filter((word) => FRENCH.has(word)).length > words.filter((word) => ENGLISH.has(word)).length
    ? french
    : english;
}

/** One list of words from every language, folded. */
export function wordsOfAll(pick: (language: Language) => readonly string[]): ReadonlySet<string> {
  return new Set(LANGUAGES.flatMap(pick).map(foldWord));
}

/** One list of phrases from every language. */
export function phrasesOfAll(pick: (language: Language) => readonly string[]): Phrases<true> {
  return new Phrases([[true, LANGUAGES.flatMap(pick)]]);
}
