import { german } from './de/index.js';
import { english } from './en/index.js';
import { spanish } from './es/index.js';
import { french } from './fr/index.js';
import type { Language } from './language.js';
import { Phrases } from './phrases.js';
import { russian } from './ru/index.js';
import { foldWord, typedForms } from './words.js';

export const LANGUAGES: readonly Language[] = [english, russian, french, german, spanish];

export function isCyrillic(folded: string): boolean {
  return /^[а-я]/.test(folded);
}

export function languageOfWord(folded: string): Language {
  return isCyrillic(folded) ? russian : english;
}

/** One list of words from every language, folded. */
export function wordsOfAll(pick: (language: Language) => readonly string[]): ReadonlySet<string> {
  return new Set(LANGUAGES.flatMap(pick).flatMap(typedForms).map(foldWord));
}

/** One list of phrases from every language. */
export function phrasesOfAll(pick: (language: Language) => readonly string[]): Phrases<true> {
  return new Phrases([[true, LANGUAGES.flatMap(pick).flatMap(typedForms)]]);
}
