import type { Intent } from '../domain/intents.js';
import type { PiiType } from '../domain/pii.js';
import type { KnownPredicate } from '../domain/predicates.js';

/** What a cue says of the value after it. `OTHER` is a number that is not personal, such as an order's. */
export type Announced = PiiType | 'OTHER';

/** All that memveil knows of one language. In a phrase, `word*` stands for every word that begins so. */
export interface Language {
  /** Takes a folded word. */
  stem(word: string): string;
  stopWords: readonly string[];
  /** A message made only of these words is small talk. */
  smallTalk: readonly string[];
  /** Phrases that mark a transaction, a repair or a decision. */
  decisions: readonly string[];
  /** Phrases by which a question asks for a predicate. */
  predicateCues: Record<KnownPredicate, readonly string[]>;
  /** What the intent classifier learns from. */
  examples: Record<Intent, readonly string[]>;
  cues: Partial<Record<Announced, readonly string[]>>;
  /** Phrases after which a name follows. */
  nameCues: readonly string[];
  /** Names that are also everyday words. */
  wordNames: readonly string[];
}

/** Reads a list that is written as running text, with commas or line breaks between its items. */
export function list(text: string): string[] {
  return text
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean);
}
