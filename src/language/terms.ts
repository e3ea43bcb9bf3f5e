import { LRUCache } from 'lru-cache';
import { formatToken, numberedTokensIn, TOKEN_PATTERN } from '../domain/tokens.js';
import { french } from './fr/index.js';
import { languageOf, languageOfWord, wordsOfAll } from './languages.js';
import { foldWord, wordsIn } from './words.js';

const STOP_WORDS = wordsOfAll((language) => language.stopWords);

/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const segmenter = new Intl.Segmenter('und', { granularity: 'word' });

/** Longer than any real word, and than a stemmer should be trusted with. */
const LONGEST_STEMMED = 40;

const stems = new LRUCache<string, string>({ max: 30_000 });

/** Latin letters are stemmed as English unless the text is known to be French. */
export function stem(folded: string, inFrench = false): string {
  if (folded.length > LONGEST_STEMMED || /\d/.test(folded)) return folded;
  const key = inFrench ? `${folded}/fr` : folded;
  let found = stems.get(key);
  if (found === undefined) {
    found = (inFrench ? french : languageOfWord(folded)).stem(folded) || folded;
    stems.set(key, found);
  }
  return found;
}

export function isStopWord(folded: string): boolean {
  return STOP_WORDS.has(folded);
}

/** What keyword search matches on: the stems of the words that carry meaning, and each token as its value's first. `context` shows the language. */
export function termsOf(text: string, context: string = text): string[] {
  const terms = numberedTokensIn(text).map((token) => formatToken({ ...token, variant: 0 }));
  const inFrench = languageOf(context) === french;
  for (const { folded, text: written } of wordsIn(text.replace(TOKEN_PATTERN, ' '))) {
    if (UNSPACED.test(folded)) terms.push(...segment(folded));
    else if (!isStopWord(folded)) {
      terms.push(stem(folded));
      // A short query does not show its language, so a French word is also filed under its English stem.
      const frenchStem = inFrench || /[éèêç]/.test(written) ? frenchStemOf(written) : undefined;
      if (frenchStem !== undefined && frenchStem !== terms.at(-1)) terms.push(frenchStem);
    }
  }
  return terms;
}

/** The French stemmer needs the accents, so they are folded away afterwards. */
function frenchStemOf(word: string): string {
  return foldWord(stem(word.toLowerCase(), true));
}

/** In short pieces, because the segmenter takes quadratic time. */
function segment(run: string): string[] {
  const pieces = run.match(/.{1,200}/gu) ?? [];
  return pieces.flatMap((piece) => Array.from(segmenter.segment(piece), (part) => part.segment));
}
