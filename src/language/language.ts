import type { Chrono } from 'chrono-node';
import type { Intent } from '../domain/intents.js';
import type { PiiType } from '../domain/pii.js';
import type { KnownPredicate } from '../domain/predicates.js';
import type { FactGrammar } from './facts/rules.js';

/**
 * What a cue says of the value after it. A `CODE` is a secret made of digits, a `KEY` one that no person chose,
 * a `SEED` a wallet's list of words, and `OTHER` is something that is not personal, such as the number of an order.
 */
export type Announced = PiiType | 'CODE' | 'KEY' | 'SEED' | 'OTHER';

/** The words that point to personal data. */
export interface Cues {
  announce: Partial<Record<Announced, readonly string[]>>;
  /** Long cue words that count even with a slip of the fingers in them. */
  oftenMistyped: readonly string[];
  /** What may stand between a cue and its value. */
  links: readonly string[];
  /** Words that make a sentence a request for something. */
  requests: readonly string[];
  /** Said of a password, they are not the password. */
  states: readonly string[];
  /** After a number, they make it a quantity. */
  units: readonly string[];
  /** Shortly before four numbers with dots between them, they make those a version and no IP address. */
  versions: readonly string[];
  months: readonly string[];
}

export interface NameWords {
  /** Whatever follows is a name. */
  introductions: readonly string[];
  /** What follows is a name if it could be one. */
  hints: readonly string[];
  /** The same for what comes before. */
  verbs: readonly string[];
  /** What follows is more likely a place or a thing. */
  against: readonly string[];
  /** Next to capitalised words, they make them the name of a place or a company. */
  designators: readonly string[];
  /** Names that are also everyday words, where the dictionaries do not say so. */
  everyday: readonly string[];
  /** What a speaker may be called in place of a name. */
  roles: readonly string[];
}

/** For a language whose names only the head finds. */
export const NO_NAMES: NameWords = {
  introductions: [],
  hints: [],
  verbs: [],
  against: [],
  designators: [],
  everyday: [],
  roles: [],
};

export interface AddressWords {
  /** Kinds of street that come before the street's name, after it, and as the end of one word. */
  before: readonly string[];
  after: readonly string[];
  endings: readonly string[];
  /** Words before the number of a house, a flat or a box. */
  units: readonly string[];
  /** Words before or after the name of a town or a region. */
  areas: readonly string[];
}

export type TimeUnit = 'hour' | 'day' | 'weekend' | 'week' | 'month' | 'year';

/** The words of dates. Where an item stands for one thing, its forms are joined by `|`. */
export interface TimeWords {
  /** Reads the dates of imported files. */
  parser: Chrono;
  /** They show that a text speaks of time, as do the names of days, months and seasons below. */
  words: readonly string[];
  /** From January, from Monday, from spring, and from one. */
  months: readonly string[];
  weekdays: readonly string[];
  seasons: readonly string[];
  numbers: readonly string[];
  /** From the day before yesterday to the day after tomorrow. */
  days: readonly string[];
  units: Record<TimeUnit, string>;
  /** Names of times that have another meaning too. They count only beside another word of a date. */
  doubtful: readonly string[];
  /** The doubtful ones that are verbs. "This may" and "two may" are not enough for them. */
  verbs: readonly string[];
  /** Phrases that hold a word of time and name no time, such as a greeting. */
  idioms: readonly string[];
  last: readonly string[];
  current: readonly string[];
  next: readonly string[];
  /** Before or after a length of time, they count it back from today, or forward. */
  agoBefore: readonly string[];
  agoAfter: readonly string[];
  ahead: readonly string[];
  /** What comes before a date, and what may stand between its parts. */
  leads: readonly string[];
  links: readonly string[];
  /** What comes before a period with an open end, and between the two ends of a closed one. */
  since: readonly string[];
  until: readonly string[];
  to: readonly string[];
  between: readonly string[];
  and: readonly string[];
  /** They show which way a sentence looks. */
  past: readonly string[];
  future: readonly string[];
  /** 3/5 is in March. */
  monthFirst?: boolean;
  /** A year needs no word before it. */
  bareYears?: boolean;
}

/** The words by which a query is understood. */
export interface QuestionWords {
  /** Phrases that show whose the matter is, and that it lies in the past. */
  marks: Record<'own' | 'self' | 'you' | 'past', readonly string[]>;
  /** Phrases of a request that anyone could make, such as for a joke or a translation. */
  general: readonly string[];
  /** Words that make a question, or a request for an explanation. */
  asking: readonly string[];
  /** Phrases of dealings that a memory may hold: orders, complaints, advice, conversations. */
  dealings: readonly string[];
  isPastTense(folded: string): boolean;
  /** Phrases that belong to the asking and not to what is asked for. */
  filler: readonly string[];
  askingWhen: readonly string[];
  askingAssistant: readonly string[];
  time: TimeWords;
}

/** What is known of a value, to choose between the ways to read it. `one` is a single being or thing. */
export type ValueKind = 'place' | 'one' | 'any';

/** What sorts and spells the values of facts. */
export interface FactWords {
  /** The nouns for relatives and pets, by their link. */
  companions: Partial<Record<KnownPredicate, readonly string[]>>;
  /** The breeds of each animal, by its noun. */
  breeds: Record<string, readonly string[]>;
  /** The nouns and brands for each sort of device or vehicle. */
  topics: Record<string, readonly string[]>;
  /** They show that a device or a vehicle is a further one, and replaces none. */
  also: readonly string[];
  /** An attribute with one of these words in its name is not stored. */
  secrets: readonly string[];
  /** For a language that declines its nouns. */
  dictionaryForm?(phrase: string, kind: ValueKind): string;
}

/** All that memveil knows of one language. In a phrase, `word*` stands for every word that begins so. */
export interface Language {
  /** Takes a folded word. */
  stem(word: string): string;
  stopWords: readonly string[];
  /** The stop words that carry meaning in another language. They do not show a text to be in this one. */
  falseFriends?: readonly string[];
  /** Letters that show a text to be in this language. */
  letters?: RegExp;
  /** A message made only of these words is small talk. */
  smallTalk: readonly string[];
  /** Words that can be left out of a sentence without changing what it says. */
  padding: readonly string[];
  /** Phrases that mark a transaction, a repair or a decision. */
  decisions: readonly string[];
  /** Phrases by which a question asks for a predicate. */
  predicateCues: Partial<Record<KnownPredicate, readonly string[]>>;
  /** What the intent classifier learns from. */
  examples: Record<Intent, readonly string[]>;
  questions: QuestionWords;
  factWords: FactWords;
  /** The rules that read facts where there is no model. Most languages have none. */
  facts?: FactGrammar;
  cues: Cues;
  names: NameWords;
  addresses: AddressWords;
}

/** Reads a list that is written as running text, with commas or line breaks between its items. */
export function list(text: string): string[] {
  return text
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean);
}
