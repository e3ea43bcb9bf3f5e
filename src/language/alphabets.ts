/** What a word's letters say of its language, and what that language's morphology says of the word. */
import type { Ending, Morphology, Readings } from './detection/morphology.js';
import type { Language } from './language.js';
import { DEFAULT_LANGUAGE, LANGUAGES } from './languages.js';

const WITH_ALPHABET = LANGUAGES.flatMap((language) =>
  language.alphabet === undefined
    ? []
    : {
        language,
        firstLetter: new RegExp(`^[${language.alphabet}]`),
        twoLetters: new RegExp(`[${language.alphabet}]{2}`, 'i'),
      },
);

/** The lower-case letters of the languages that have their own alphabet, as the inside of a character class. */
export const NON_LATIN_LETTERS = WITH_ALPHABET.map(({ language }) => language.alphabet).join('');

const UNKNOWN_WORD: Readings = {
  given: 0,
  family: 0,
  patronymic: 0,
  place: 0,
  common: 0,
  partOfSpeech: undefined,
  lemma: undefined,
};

export function languageOfWord(folded: string): Language {
  for (const { language, firstLetter } of WITH_ALPHABET) if (firstLetter.test(folded)) return language;
  return DEFAULT_LANGUAGE;
}

/** The language in whose own alphabet a text has a word. */
export function languageByAlphabet(text: string): Language | undefined {
  return WITH_ALPHABET.find(({ twoLetters }) => twoLetters.test(text))?.language;
}

/** Whether a word begins with one of `NON_LATIN_LETTERS`. A word in the script of no known language does not. */
export function isNonLatin(folded: string): boolean {
  return languageOfWord(folded) !== DEFAULT_LANGUAGE;
}

export function morphologyOf(folded: string): Morphology | undefined {
  return languageOfWord(folded).morphology;
}

/** Whether a word's language has a morphology. The rules then ask `readingsOf` about the word, and not the lexicon. */
export function isInflected(folded: string): boolean {
  return morphologyOf(folded) !== undefined;
}

export function readingsOf(folded: string): Readings {
  return morphologyOf(folded)?.readingsOf(folded) ?? UNKNOWN_WORD;
}

export function isNominativeNoun(folded: string): boolean {
  return morphologyOf(folded)?.isNominativeNoun(folded) ?? false;
}

export function hasEnding(folded: string, ending: Ending): boolean {
  return morphologyOf(folded)?.endings[ending].test(folded) ?? false;
}
