import type { Intent } from '../domain/intents.js';
import type { KnownPredicate } from '../domain/predicates.js';
import type { Role } from '../domain/roles.js';
import type { AddressWords } from './detection/address-words.js';
import type { Cues } from './detection/cues.js';
import type { Morphology } from './detection/morphology.js';
import type { NameWords } from './detection/name-words.js';
import type { FactWords } from './facts/fact-words.js';
import type { FactGrammar } from './facts/rules.js';
import type { TimeWords } from './time/time-words.js';
import type { WordList } from './words.js';

/** All that memveil knows of one language. Three members are required, and each of the others adds a feature. */
export interface Language extends Vocabulary {
  /** ISO 639-1. It also names the language's folder, and ends the names of its files of training examples. */
  code: string;
  stopWords: WordList;
  /** Takes a folded word. */
  stem(word: string): string;
  /** Letters that hint at this language among those that use the Latin alphabet. */
  letters?: RegExp;
  /** Letters that keyword search spells out as two. */
  ligatures?: Record<string, string>;
  /** The lower-case letters of an alphabet that no other language here uses, as the inside of a character class. */
  alphabet?: string;
  /** A word is matched to its morphology by its first letter, so this needs `alphabet`. */
  morphology?: Morphology;
}

/** A language's word lists and rules. */
export interface Vocabulary {
  stopWords?: WordList;
  /** The stop words that carry meaning in another language. They do not show a text to be in this one. */
  falseFriends?: WordList;
  /** A message made only of these words is small talk. */
  smallTalk?: WordList;
  /** Words that can be left out of a sentence without changing what it says. */
  padding?: WordList;
  /** Phrases that mark a transaction, a repair or a decision. */
  decisions?: WordList;
  /** Phrases by which a question asks for a predicate. */
  predicateCues?: Partial<Record<KnownPredicate, WordList>>;
  /** Queries from which the intent classifier learns in the set-up with no model. */
  examples?: Record<Intent, readonly string[]>;
  questions?: QuestionWords;
  factWords?: FactWords;
  /** The rules that read facts in the set-up with no model. Only for English, or a language with an `alphabet`. */
  facts?: FactGrammar;
  cues?: Cues;
  /**
   * The rules for names. Without them, the detection head finds the language's names. With them, the language's stop
   * words and small talk count as no name in a text of any language, so the heads must be trained again.
   */
  names?: NameWords;
  addresses?: AddressWords;
  importWords?: ImportWords;
}

/** The words by which a query is understood. */
export interface QuestionWords {
  /** Phrases that show whose the matter is, and that it lies in the past. */
  marks: Record<'own' | 'self' | 'you' | 'past', WordList>;
  /** Phrases of a request that anyone could make, such as for a joke or a translation. */
  general: WordList;
  /** Words that make a question, or a request for an explanation. */
  asking: WordList;
  /** Phrases of dealings that a memory may hold: orders, complaints, advice, conversations. */
  dealings: WordList;
  isPastTense(folded: string): boolean;
  /** Phrases that belong to the asking and not to what is asked for. */
  filler: WordList;
  askingWhen: WordList;
  askingAssistant: WordList;
  time: TimeWords;
}

/** How imported files name their columns and roles: in lower case, with only letters and digits, the best name first. */
export interface ImportWords {
  /** By the fields in import/read/fields.ts. */
  columns: Record<string, WordList>;
  roles: Partial<Record<Role, WordList>>;
}

/** Reads a list that is written as running text, with commas or line breaks between its items. */
export function list(text: string): string[] {
  return text
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean);
}
