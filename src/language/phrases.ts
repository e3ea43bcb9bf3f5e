import { foldWord, type Word } from './words.js';

interface Node<T> {
  exact: Map<string, Node<T>>;
  /** Children that stand for every word with this beginning. */
  prefixes: Map<string, Node<T>>;
  values: T[];
}

export interface PhraseMatch<T> {
  /** The index of the phrase's first word, and of the word after its last. */
  from: number;
  to: number;
  values: readonly T[];
}

const LONGEST_PREFIX = 16;

/** Finds phrases among words, in time proportional to the text. `word*` matches every word that begins so. */
export class Phrases<T> {
  readonly #root = emptyNode<T>();

  constructor(entries: Iterable<readonly [value: T, phrases: readonly string[]]>) {
    for (const [value, phrases] of entries) for (const phrase of phrases) this.#add(phrase, value);
  }

  /** The longest phrase that begins at a word. */
  at(words: readonly Word[], from: number): PhraseMatch<T> | undefined {
    let longest: PhraseMatch<T> | undefined;
    let nodes = [this.#root];
    for (let to = from + 1; nodes.length > 0 && to <= words.length; to++) {
      nodes = childrenFor(nodes, words[to - 1]!.folded);
      const values = nodes.flatMap((node) => node.values);
      if (values.length > 0) longest = { from, to, values };
    }
    return longest;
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
    for (const [, word = '', star] of foldWord(phrase).matchAll(/([\p{L}\p{N}]+)(\*?)/gu)) {
      const children = star ? node.prefixes : node.exact;
      node = children.get(word) ?? emptyNode();
      children.set(word, node);
    }
    if (!node.values.includes(value)) node.values.push(value);
  }
}

function emptyNode<T>(): Node<T> {
  return { exact: new Map(), prefixes: new Map(), values: [] };
}

function childrenFor<T>(nodes: readonly Node<T>[], word: string): Node<T>[] {
  const children: Node<T>[] = [];
  for (const { exact, prefixes } of nodes) {
    const whole = exact.get(word);
    if (whole) children.push(whole);
    for (let length = Math.min(word.length, LONGEST_PREFIX); length > 1 && prefixes.size > 0; length--) {
      const child = prefixes.get(word.slice(0, length));
      if (child) children.push(child);
    }
  }
  return children;
}
