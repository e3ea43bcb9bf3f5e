import { LRUCache } from 'lru-cache';
import { formatToken, numberedTokensIn, TOKEN_PATTERN } from '../domain/tokens.js';
import { distinct } from '../platform/lists.js';
import { languageOfWord } from './alphabets.js';
import { guessLanguage } from './guess.js';
import type { Language } from './language.js';
import { DEFAULT_LANGUAGE, LANGUAGES, WITH_NAME_RULES, wordsOfAll } from './languages.js';
import { flagsOf, Is } from './lexicon.js';
import { foldWord, mayHaveUmlaut, typedForms, wordsIn, type Word } from './words.js';

const STOP_WORDS = wordsOfAll((language) => language.stopWords, WITH_NAME_RULES);

/** The other languages' stop words count only in their own language, since many of them are English words too. */
const OWN_STOP_WORDS = new Map(
  LANGUAGES.filter((language) => !WITH_NAME_RULES.includes(language)).map((language) => [
    language,
    new Set(language.stopWords.flatMap(typedForms).flatMap((word) => [word, foldWord(word)])),
  ]),
);

/** The languages that share their letters with English. */
const NEIGHBOURS = LANGUAGES.filter((language) => language !== DEFAULT_LANGUAGE && !language.alphabet);

const LIGATURES = LANGUAGES.flatMap(({ ligatures = {} }) => Object.entries(ligatures));

/** With this lead in signs, no other language's stems are worth keeping. */
const CLEAR_LEAD = 2;

/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const segmenter = new Intl.Segmenter('und', { granularity: 'word' });

/** Longer than any real word, and than a stemmer should be trusted with. */
const LONGEST_STEMMED = 40;
/** A shorter stem of a guessed language would match unrelated words. */
const SHORTEST_GUESSED = 3;

const stems = new LRUCache<string, string>({ max: 30_000 });
const wordTerms = new LRUCache<string, readonly string[]>({ max: 50_000 });
const NOTHING = new Set<string>();

/** Latin letters are stemmed as English. */
export function stem(folded: string): string {
  if (!canBeStemmed(folded)) return folded;
  let found = stems.get(folded);
  if (found === undefined) {
    found = languageOfWord(folded).stem(folded) || folded;
    stems.set(folded, found);
  }
  return found;
}

/** Only for the languages that have rules for names. Masking and the heads depend on this list. */
export function isStopWord(folded: string): boolean {
  return STOP_WORDS.has(folded);
}

/**
 * What keyword search matches on: the stems of the words that carry meaning, and tokens without their variant number.
 * The language is guessed from `context`.
 */
export function termsOf(text: string, context: string = text): string[] {
  return termsExcept(NOTHING, text, context);
}

/** Like `termsOf`, but leaves out the words whose `stem` is in `skipped`. */
export function termsExcept(skipped: ReadonlySet<string>, text: string, context: string = text): string[] {
  const terms = numberedTokensIn(text).map((token) => formatToken({ ...token, variant: 0 }));
  const words = wordsIn(text.replace(TOKEN_PATTERN, ' '));
  const { likeliest, lead } = guessLanguage(context, context === text ? words : wordsIn(context));
  const language = lead > 0 ? NEIGHBOURS.find((neighbour) => neighbour === likeliest[0]) : undefined;
  const isClear = language !== undefined && lead >= CLEAR_LEAD;
  const ownStopWords = language && OWN_STOP_WORDS.get(language);
  const keyEnd = language ? `/${language.code}${isClear ? '!' : ''}` : '';

  for (const word of words) {
    // As written, since an accent may tell another word from a stop word.
    if (ownStopWords?.has(word.text.toLowerCase().normalize())) continue;
    if (!ownStopWords && isStopWord(word.folded)) continue;
    if (UNSPACED.test(word.folded)) terms.push(...segment(word.folded));
    else if (!canBeStemmed(word.folded)) terms.push(word.folded);
    else if (skipped.size === 0 || !skipped.has(stem(word.folded))) {
      const key = word.text + keyEnd;
      let found = wordTerms.get(key);
      if (!found) wordTerms.set(key, (found = stemsOf(word, language, isClear)));
      for (const term of found) terms.push(term);
    }
  }
  return terms;
}

/**
 * Every word is filed under its English stem, so that the same spelling matches whatever the texts around it. A short
 * text does not show its language, so a word that is not English is also filed under the stems that it might have.
 */
function stemsOf(word: Word, language: Language | undefined, isClear: boolean): string[] {
  const plain = LIGATURES.reduce(
    (text, [ligature, letters]) => text.replaceAll(ligature, letters),
    word.folded,
  );
  if (!/^[a-z]+$/.test(plain)) return [stem(plain)];
  const guessed = !isClear && isForeign(word) ? NEIGHBOURS : [];
  const others = [...(language ? [language] : []), ...guessed].map((other) => foldWord(other.stem(plain)));
  return distinct([stem(plain), ...others.filter(({ length }) => length >= SHORTEST_GUESSED)]);
}

/** A given name is left whole, or Maria would find Mario, unless it may hold a spelled-out umlaut. */
function isForeign({ text, folded }: Word): boolean {
  const flags = flagsOf(folded);
  if (flags & Is.Given && !mayHaveUmlaut(text)) return false;
  return text.toLowerCase() !== folded || (flags & (Is.Common | Is.Ordinary)) === 0;
}

function canBeStemmed(folded: string): boolean {
  return folded.length <= LONGEST_STEMMED && !/\d/.test(folded);
}

/** In short pieces, because the segmenter takes quadratic time. */
function segment(run: string): string[] {
  const pieces = run.match(/.{1,200}/gu) ?? [];
  return pieces.flatMap((piece) => Array.from(segmenter.segment(piece), (part) => part.segment));
}
