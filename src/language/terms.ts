import { LRUCache } from 'lru-cache';
import { formatToken, numberedTokensIn, TOKEN_PATTERN } from '../domain/tokens.js';
import { languageOfWord, wordsOfAll } from './languages.js';
import { wordsIn } from './words.js';

const STOP_WORDS = wordsOfAll((language) => language.stopWords);

/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const segmenter = new Intl.Segmenter('und', { granularity: 'word' });

/** Longer than any real word, and than a stemmer should be trusted with. */
const LONGEST_STEMMED = 40;

const stems = new LRUCache<string, string>({
  max: 30_000,
  memoMethod: (word) => languageOfWord(word).stem(word) || word,
});

export function stem(folded: string): string {
  return folded.length > LONGEST_STEMMED || /\d/.test(folded) ? folded : stems.memo(folded);
}

export function isStopWord(folded: string): boolean {
  return STOP_WORDS.has(folded);
}

/** What keyword search matches on: the stems of the words that carry meaning, and each token as its value's first. */
export function termsOf(text: string): string[] {
  const terms = numberedTokensIn(text).map((token) => formatToken({ ...token, variant: 0 }));
  for (const { folded } of wordsIn(text.replace(TOKEN_PATTERN, ' '))) {
    if (UNSPACED.test(folded)) terms.push(...segment(folded));
    else if (!isStopWord(folded)) terms.push(stem(folded));
  }
  return terms;
}

/** In short pieces, because the segmenter takes quadratic time. */
function segment(run: string): string[] {
  const pieces = run.match(/.{1,200}/gu) ?? [];
  return pieces.flatMap((piece) => Array.from(segmenter.segment(piece), (part) => part.segment));
}
