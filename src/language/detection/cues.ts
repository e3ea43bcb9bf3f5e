import type { PiiType } from '../../domain/pii.js';
import type { Pattern, WordList } from '../words.js';

/**
 * What a cue says of the value after it. A `CODE` is a secret made of digits, a `KEY` is a secret that no person chose,
 * and a `SEED` is a wallet's list of words. `OTHER` is not personal, such as the number of an order.
 */
export type Announced = PiiType | 'CODE' | 'KEY' | 'SEED' | 'OTHER';

/** The words that point to personal data. */
export interface Cues {
  /** The cues themselves, by what they announce: "password", "date of birth". */
  announce: Partial<Record<Announced, WordList>>;
  /** Long cue words that count even with a typo. */
  oftenMistyped?: WordList;
  /** Words that may stand between a cue and its value. */
  links?: WordList;
  /** The words for "my". Before a cue, they make the value the speaker's own. */
  mine?: WordList;
  /** The words for "his", "her" and "their". */
  theirs?: WordList;
  /** Words that begin a forwarded message. */
  forwarded?: WordList;
  /** Forms of address, which are no part of a name: "Mrs". */
  honorifics?: WordList;
  /** Verbs that join a value to a cue after it: "4417 is my PIN". */
  copulas?: WordList;
  /** Words between two values of one cue: "1234567 and 7654321". */
  conjunctions?: Pattern;
  /** Words that make a sentence a request. */
  requests?: WordList;
  /** In a request, a cue after one of these words is not asked for: "the card for this order". */
  prepositions?: WordList;
  /** The first word of a cue that counts only if the request has no other: "last four". */
  weakCues?: WordList;
  /** Words that describe a password and are not the password: "wrong". */
  states?: WordList;
  /** Words after a number that make it a quantity. */
  units?: WordList;
  /** Words shortly before four dotted numbers that make them a version and no IP address. */
  versions?: WordList;
  /** From January, as written in a date. */
  months?: WordList;
  /** The word before a phone's extension. */
  phoneExtension?: Pattern;
  /** Further letters that stand for the keys of a door's keypad. */
  keypadLetters?: Pattern;
  stated?: StatedWords;
  secrets?: SecretWords;
  emails?: EmailWords;
  birthDates?: BirthDateWords;
  passports?: PassportWords;
}

/** The words between a cue and a free-form value: "my password for the wifi is now hunter2". */
export interface StatedWords {
  /** Prepositions that say what the value is for. */
  purpose?: Pattern;
  /** Verbs that end such a phrase. */
  afterPurpose?: Pattern;
  /** Words that join the cue to the value, each with the space before it. */
  joins?: Pattern;
  /** The joins that may also begin a purpose. "Change my password to" and "the password to my account" read alike. */
  weakJoins?: WordList;
  /** Words after the join that add nothing: "now", "probably". */
  fillers?: Pattern;
  /** Words before the value in a short answer: "I think". */
  answerOpeners?: Pattern;
}

export interface SecretWords {
  /** Endings of words that describe a password: "expired", "failing". */
  descriptiveEndings?: Pattern;
  /** Words that cannot begin a passphrase. */
  notFirst?: WordList;
  /** Words that cannot continue a passphrase, besides `states`. */
  notLater?: WordList;
}

/** The words of a spelled-out address: "ann at example dot com". Stored identities depend on `at` and `dot`. */
export interface EmailWords {
  at?: Pattern;
  dot?: Pattern;
  /** The words that are also written in brackets: "ann[at]example[dot]com". */
  bracketedAt?: Pattern;
  bracketedDot?: Pattern;
  /** Words for the other marks in a local part. */
  marks?: Pattern;
  /** Words for the at sign that are also prepositions. */
  ambiguousAt?: WordList;
  /** Words that are no local part before such a preposition: "look at example.com". */
  notLocalParts?: Pattern;
  /** Top-level domains in the language's own alphabet. */
  domainEndings?: Pattern;
}

export interface BirthDateWords {
  /** What follows the digits of a day: "3rd". */
  daySuffixes?: Pattern;
  /** The small words inside a date: "May the 3rd", "3rd of May". */
  beforeDay?: Pattern;
  beforeMonth?: Pattern;
  beforeYear?: Pattern;
  /** Words after two digits that make them an hour and no year. */
  afterHour?: Pattern;
  /** Words straight after a date that make it a date of birth. */
  afterDate?: Pattern;
  /** Parts of words that make a birthday an ordinary date: "party". */
  occasions?: Pattern;
}

/** The words between the series and the number of a Russian passport. */
export interface PassportWords {
  and?: Pattern;
  number?: Pattern;
  /** Abbreviations of "number" that count only after a series of four digits. */
  shortNumber?: Pattern;
}
