import type { Range } from '../../domain/pii.js';
import type { Language } from '../language.js';
import { LANGUAGES } from '../languages.js';
import { Phrases } from '../phrases.js';
import { typedForms, type Word } from '../words.js';
import type { TimeUnit } from './time-words.js';

export const UNITS: readonly TimeUnit[] = ['hour', 'day', 'weekend', 'week', 'month', 'year'];

const ROLES = [
  ...(['months', 'weekdays', 'seasons', 'numbers', 'days', 'doubtful', 'verbs', 'idioms'] as const),
  ...(['last', 'current', 'next', 'agoBefore', 'agoAfter', 'ahead', 'leads', 'links'] as const),
  ...(['since', 'until', 'to', 'between', 'and', 'past', 'future'] as const),
];

export type Role = (typeof ROLES)[number] | 'units';

/** A word or a phrase, with its place in each of its language's lists of time words. */
export interface Part extends Range {
  text: string;
  is: Partial<Record<Role, number>>;
}

const PHRASES = new Map(
  LANGUAGES.flatMap((language) => {
    if (!language.questions) return [];
    const { time } = language.questions;
    const lists: (readonly [Role, readonly string[]])[] = [
      ...ROLES.map((role) => [role, time[role]] as const),
      ['units', UNITS.map((unit) => time.units[unit])],
    ];
    const entries = lists.flatMap(([role, items]) =>
      items.map((item, place) => [{ [role]: place }, formsOf([item]).flatMap(typedForms)] as const),
    );
    return [[language, new Phrases<Part['is']>(entries)] as const];
  }),
);

export function formsOf(items: readonly string[]): string[] {
  return items.flatMap((item) => item.split('|'));
}

/** The words of a text in runs that no sentence end divides. */
export function sentencesOf(text: string, words: readonly Word[]): Word[][] {
  const sentences: Word[][] = [];
  for (const [at, word] of words.entries()) {
    const before = words[at - 1];
    const gap = before ? text.slice(before.end, word.start) : '\n';
    // The stops in "3. May" and "Jan. 5" end nothing.
    const isInDate =
      before && (/^\d\d?$/.test(before.text) || (before.text.length < 5 && /^\d/.test(word.text)));
    if (/[!?;\n]/.test(gap) || (/\.\s/.test(gap) && !isInDate)) sentences.push([]);
    sentences.at(-1)?.push(word);
  }
  return sentences;
}

export function partsOf(sentence: readonly Word[], language: Language): Part[] {
  const words = sentence.flatMap(unglued);
  const phrases = PHRASES.get(language);
  const parts: Part[] = [];
  let next = 0;
  for (const [at, { text, folded, start, end }] of words.entries()) {
    if (at < next) continue;
    const match = phrases?.at(words, at);
    const is: Part['is'] = {};
    for (const value of match?.values ?? []) Object.assign(is, value);
    if (!match && language.questions?.isPastTense(folded)) is.past = 0;
    next = match?.to ?? at + 1;
    parts.push({ text, start, end: words[next - 1]?.end ?? end, is });
  }
  return parts;
}

/** "8December" is two words, and "8th" is one. */
function unglued(word: Word): Word | Word[] {
  const digits = /^\d\d?(?=\p{L}{3})/u.exec(word.text)?.[0];
  if (digits === undefined) return word;
  const middle = word.start + digits.length;
  return [
    { text: digits, folded: digits, start: word.start, end: middle },
    {
      ...word,
      text: word.text.slice(digits.length),
      folded: word.folded.slice(digits.length),
      start: middle,
    },
  ];
}
