import type { Range } from '../domain/pii.js';

/** Words or phrases. In a list that is matched as phrases, `word*` stands for every word that begins so. */
export type WordList = readonly string[];

/** The source of a regular expression, such as `and|or`. It has no capturing group, and is valid with the `u` flag. */
export type Pattern = string;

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

export function isCapitalised(text: string): boolean {
  return /^\p{Lu}/u.test(text);
}

/** The letters a, o and u with an umlaut. */
const UMLAUT = /[\u00e4\u00f6\u00fc]/g;

/** A word, and the word with its umlauts typed as ae, oe and ue. `foldWord` cannot do this, since stored keys are made with it. */
export function typedForms(word: string): string[] {
  return [word, word.replace(UMLAUT, (letter) => `${foldWord(letter)}e`)];
}

/** Whether a word has an umlaut, or a pair of letters that may stand for one. */
export function mayHaveUmlaut(word: string): boolean {
  return /[aou]e/i.test(word) || word.toLowerCase().search(UMLAUT) >= 0;
}

/** Printable ASCII and the basic Cyrillic letters. */
const NOTHING_TO_FOLD = /^[ -~\u0430-\u044f]*$/;
/** The marks on a Latin letter, or on the Cyrillic letter ie, whose two dots most writers leave out. */
const OPTIONAL_MARKS = /(?<=[a-z\u0435])\p{M}+/gu;

/** Removes what people vary freely: letter case and accents. Stored keys depend on this, so no language may change it. */
export function foldWord(word: string): string {
  const lower = word.toLowerCase();
  if (NOTHING_TO_FOLD.test(lower)) return lower;
  return lower.normalize('NFKD').replace(OPTIONAL_MARKS, '').normalize('NFC');
}
