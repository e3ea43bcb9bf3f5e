import type { Range } from '../domain/pii.js';

export interface Word extends Range {
  /** As written. */
  text: string;
  /** Lower case, without accents. */
  folded: string;
}

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;

/** ASCII, with the punctuation that keyboards put in its place. */
const PLAIN = /^[\s -~\u2010-\u2027\ufffc]*$/;
const PLAIN_WORD = /[A-Za-z\d]+/g;

export function wordsIn(text: string): Word[] {
  const words: Word[] = [];
  // All text passes here, most of it several times, and this is twice as fast as `matchAll` with `foldWord`.
  const isPlain = PLAIN.test(text);
  const pattern = isPlain ? PLAIN_WORD : WORD;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const word = match[0];
    const folded = isPlain ? word.toLowerCase() : foldWord(word);
    words.push({ text: word, folded, start: match.index, end: match.index + word.length });
  }
  return words;
}

/** A word and the ways to type it without its umlauts. `foldWord` cannot do this, since stored keys are made with it. */
export function typedForms(word: string): string[] {
  return [word, word.replace(/[äöü]/g, (letter) => `${foldWord(letter)}e`)];
}

/** Folds what people vary freely: letter case, Latin accents, and е for ё. */
export function foldWord(word: string): string {
  const lower = word.toLowerCase();
  if (/^[ -~а-я]*$/.test(lower)) return lower;
  return lower
    .normalize('NFKD')
    .replace(/(?<=[a-zе])\p{M}+/gu, '')
    .normalize('NFC');
}
