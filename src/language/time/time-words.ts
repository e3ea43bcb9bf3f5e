import type { Chrono } from 'chrono-node';
import type { Pattern, WordList } from '../words.js';

export type TimeUnit = 'hour' | 'day' | 'weekend' | 'week' | 'month' | 'year';

/** The words of dates. Where an item stands for one thing, its forms are joined by `|`. */
export interface TimeWords {
  /** Reads the dates of imported files. */
  parser: Chrono;
  /** Words that show a text to speak of time, besides the names of days, months and seasons below. */
  words: WordList;
  /** From January, from Monday, from spring, and from one. */
  months: WordList;
  weekdays: WordList;
  seasons: WordList;
  numbers: WordList;
  /** From the day before yesterday to the day after tomorrow. */
  days: WordList;
  units: Record<TimeUnit, string>;
  /** Names of times that have another meaning too. They count only beside another word of a date. */
  doubtful: WordList;
  /** The doubtful ones that are verbs. "This may" and "two may" are not enough for them. */
  verbs: WordList;
  /** Phrases that hold a word of time and name no time, such as a greeting. */
  idioms: WordList;
  last: WordList;
  current: WordList;
  next: WordList;
  /** Words before or after a length of time that count it back from today, or forward. */
  agoBefore: WordList;
  agoAfter: WordList;
  ahead: WordList;
  /** What comes before a date, and what may stand between its parts. */
  leads: WordList;
  links: WordList;
  /** What comes before a period with an open end, and between the two ends of a closed one. */
  since: WordList;
  until: WordList;
  to: WordList;
  between: WordList;
  and: WordList;
  /** Words that show the tense of a sentence. */
  past: WordList;
  future: WordList;
  /** 3/5 is in March. */
  monthFirst?: boolean;
  /** A year needs no word before it. */
  bareYears?: boolean;
  /** An abbreviation of "year" that is written straight after the digits. */
  yearSuffix?: Pattern;
  /** How the units begin that turn a year into an amount: "2020 dollars". */
  amountUnits?: Pattern;
}
