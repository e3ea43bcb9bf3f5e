import type { Fact } from '../../src/contract/facts.js';
import { PREDICATES } from '../../src/domain/predicates.js';
import { foldWord, wordsIn } from '../../src/language/words.js';

interface Expected {
  predicate: string;
  value: string;
  /** It is a relative's or a pet's. */
  kin?: boolean;
  /** It is right to store it, and right to leave it out. */
  optional?: boolean;
}

export interface Case {
  language: string;
  kind: 'states' | 'change' | 'framed' | 'nothing';
  messages: { role: string; content: string }[];
  /** All that is true after the last message. */
  facts: Expected[];
  /** Values that must no longer be current. */
  gone: string[];
}

export interface Outcome extends Case {
  missed: Expected[];
  stored: Fact[];
  wrong: Fact[];
  stale: string[];
}

/** `stored` are the user's current facts, revealed. */
export function judge(own: Case, stored: Fact[]): Outcome {
  return {
    ...own,
    stored,
    missed: own.facts.filter((fact) => !fact.optional && !stored.some((other) => isSame(fact, other))),
    wrong: stored.filter((fact) => !own.facts.some((other) => isSame(other, fact))),
    stale: own.gone.filter((value) =>
      stored.some((fact) => isAlike(value, fact.value) && !own.facts.some((other) => isSame(other, fact))),
    ),
  };
}

function isSame({ predicate, value, kin = false }: Expected, fact: Fact): boolean {
  const isPredicate = predicate === 'detail' ? !(fact.predicate in PREDICATES) : predicate === fact.predicate;
  return isPredicate && kin === (fact.subject !== 'user') && isAlike(value, fact.value);
}

/** At least half of the shorter one's words are in the other, but for their endings. */
function isAlike(a: string, b: string): boolean {
  const [shorter = [], longer = []] = [a, b]
    .map((text) => wordsIn(text).map(({ text: word }) => foldWord(word)))
    .toSorted((x, y) => x.length - y.length);
  const stemOf = (word: string): string =>
    /\d/.test(word) ? word : word.slice(0, Math.max(3, word.length - 2));
  const shared = shorter.filter((word) =>
    longer.some((other) =>
      /\d/.test(word)
        ? word === other
        : other.startsWith(stemOf(word)) || (other.length > 2 && word.startsWith(stemOf(other))),
    ),
  );
  return shorter.length > 0 && 2 * shared.length >= shorter.length;
}
