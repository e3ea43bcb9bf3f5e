import { german } from './de/index.js';
import { english } from './en/index.js';
import { spanish } from './es/index.js';
import { french } from './fr/index.js';
import type { Language, Vocabulary } from './language.js';
import { Phrases } from './phrases.js';
import { russian } from './ru/index.js';
import { foldWord, typedForms, type Pattern, type WordList } from './words.js';
import { world } from './world/index.js';

/** Add a language at the end. Where two languages can read a word or a date, the earlier one wins. */
export const LANGUAGES: readonly Language[] = [english, russian, french, german, spanish];

/** A word in Latin letters is taken for a word of this language. The lexicon is also this language's. */
export const DEFAULT_LANGUAGE = english;

/** The languages whose stop words and small talk count as no name. A word of theirs is less likely to be masked. */
export const WITH_NAME_RULES = LANGUAGES.filter(({ names }) => names !== undefined);

const VOCABULARIES: readonly Vocabulary[] = [...LANGUAGES, world];

/** Picks one member from a language, which may lack it. */
type Picker<Member> = (language: Vocabulary) => Member | undefined;

/** One list from every language, as written. */
export function listOfAll<Item>(pick: Picker<readonly Item[]>, among = VOCABULARIES): Item[] {
  return among.flatMap((language) => pick(language) ?? []);
}

/** One list of words from every language, folded. */
export function wordsOfAll(pick: Picker<WordList>, among = VOCABULARIES): ReadonlySet<string> {
  return new Set(listOfAll(pick, among).flatMap(typedForms).map(foldWord));
}

/** One list of phrases from every language. */
export function phrasesOfAll(pick: Picker<WordList>): Phrases<true> {
  return new Phrases([[true, listOfAll(pick).flatMap(typedForms)]]);
}

/** One pattern from every language, joined in a group. The group matches nothing if no language has the pattern. */
export function patternOfAll(pick: Picker<Pattern>): Pattern {
  return `(?:${VOCABULARIES.flatMap((language) => pick(language) ?? []).join('|') || '(?!)'})`;
}
