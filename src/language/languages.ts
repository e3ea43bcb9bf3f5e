import { english } from './en/index.js';
import type { Language } from './language.js';
import { russian } from './ru/index.js';
import { foldWord } from './words.js';

export const LANGUAGES: readonly Language[] = [english, russian];

export function languageOfWord(word: string): Language {
  return /[а-я]/.test(word) ? russian : english;
}

/** One list of words from every language, folded. */
export function wordsOfAll(pick: (language: Language) => readonly string[]): ReadonlySet<string> {
  return new Set(LANGUAGES.flatMap(pick).map(foldWord));
}
