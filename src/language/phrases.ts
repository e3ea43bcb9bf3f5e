import { foldWord, type Word } from './words.js';

interface Node<T> {
  exact: Map<string, Node<T>>;
  /** Children that stand for every word with some beginning, filed under its first letters. */
  prefixes: Map<string, Map<string, Node<T>>>;
  values: T[];
}

export interface PhraseMatch<T> {
  /** The index of the phrase's first word, and of the word after its last. */
  from: number;
  to: number;
  values: readonly T[];
}

/** No beginning is shorter than this. */
const OPENING = 2;

/** Finds phrases among words, in time proportional to the text. `word*` matches every word that begins so. */
export class Phrases<T> {
  readonly #root = emptyNode<T>();
  #mostWords = 0;

  constructor(entries: Iterable<readonly [value: T, phrases: readonly string[]]>) {
    for (const [value, phrases] of entries) for (const phrase of phrases) this.#add(phrase, value);
  }

  /** The longest phrase that begins at a word. */
  at(words: readonly Word[], from: number): PhraseMatch<T> | undefined {
    return longestFrom(this.#root, words, from, from);
  }

  /** The longest phrase that ends just before a word. */
  before(words: readonly Word[], to: number): PhraseMatch<T> | undefined {
    for (let from = Math.max(0, to - this.#mostWords); from < to; from++) {
      const match = longestFrom(this.#root, words, from, from, to);
      if (match?.to === to) return match;
    }
    return undefined;
  }

  /** Every phrase, left to right, without overlaps. */
  all(words: readonly Word[]): PhraseMatch<T>[] {
    const matches: PhraseMatch<T>[] = [];
    for (let from = 0; from < words.length;) {
      const match = this.at(words, from);
      if (match) matches.push(match);
      from = match?.to ?? from + 1;
    }
    return matches;
  }

  #add(phrase: string, value: T): void {
    let node = this.#root;
    const parts = [...foldWord(phrase).matchAll(/([\p{L}\p{N}]+)(\*?)/gu)];
    this.#mostWords = Math.max(this.#mostWords, parts.length);
    for (const [, word = '', star] of parts) {
      const opening = word.slice(0, OPENING);
      const children = star ? (node.prefixes.get(opening) ?? new Map<string, Node<T>>()) : node.exact;
      if (star) node.prefixes.set(opening, children);
      node = children.get(word) ?? emptyNode();
      children.set(word, node);
    }
    if (!node.values.includes(value)) node.values.push(value);
  }
}

function emptyNode<T>(): Node<T> {
  return { exact: new Map(), prefixes: new Map(), values: [] };
}

function longestFrom<T>(
  node: Node<T>,
  words: readonly Word[],
  from: number,
  index: number,
  limit = words.length,
): PhraseMatch<T> | undefined {
  let longest = node.values.length > 0 ? { from, to: index, values: node.values as readonly T[] } : undefined;
  const word = index < limit ? words[index]?.folded : undefined;
  if (word === undefined) return longest;

  const exact = node.exact.get(word);
  if (exact) longest = longer(longest, longestFrom(exact, words, from, index + 1, limit));
  const prefixes = node.prefixes.size > 0 && node.prefixes.get(word.slice(0, OPENING));
  if (!prefixes) return longest;
  for (const [prefix, child] of prefixes)
    if (word.startsWith(prefix)) longest = longer(longest, longestFrom(child, words, from, index + 1, limit));
  return longest;
}

function longer<Match extends { to: number }>(a: Match | undefined, b: Match | undefined): Match | undefined {
  return b && b.to > (a?.to ?? 0) ? b : a;
}
