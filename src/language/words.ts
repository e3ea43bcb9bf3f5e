import type { Range } from '../domain/pii.js';

export interface Word extends Range {
  /** As written. */
  text: string;
  /** Lower case, without accents. */
  folded: string;
}

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;

export function wordsIn(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    words.push({ text: word, folded: foldWord(word), start: index, end: index + word.length });
  }
  return words;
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
