/** From the head's words to values. */
import { flagsOf, Is } from '../../language/lexicon.js';
import { foldWord, isCapitalised } from '../../language/words.js';
import type { TaggedWord } from '../../models/value-spans.js';
import { digitsOf } from '../recognizer.js';
import { datesIn } from '../recognizers/birth-date.js';

/** A value has a word that is at least so probable, and runs on over neighbours that reach `edge`. */
const LEAST = { name: 0.65, other: 0.8, edge: 0.4 };
/** A writer who capitalises names capitalises them all. From such a writer, a word in lower case needs this probability. */
const IN_LOWER_CASE = { inName: 0.9, alone: 0.98 };
/** How many characters on either side show whether the writer capitalises names. */
const AROUND = 100;

/** From this probability on, a value is masked wherever else it stands. */
export const SURE = 0.9;

const digitsIn = (value: string): number => digitsOf(value).length;

/** The minimal form of each type of value. The head judges where a value stands better than what it looks like. */
const FORMS: Record<string, (value: string) => boolean> = {
  ADDRESS: (value) => /\p{L}{3}.*\s|\s.*\p{L}{3}|^\d{5,6}$|^\w{2,4} \d\w\w$/su.test(value),
  ACCESS_CODE: (value) => digitsIn(value) >= 3,
  BIRTH_DATE: (value) => datesIn(value).length > 0 || /^\d{6}$/.test(value),
  CARD: (value) => digitsIn(value) >= 4,
  EMAIL: (value) => /[@\s[(]/.test(value),
  IBAN: (value) => digitsIn(value) >= 8,
  ID: (value) => digitsIn(value) >= 3,
  IP: (value) => /(?:[.:].*){3}/.test(value),
  PHONE: (value) => digitsIn(value) >= 6,
  SECRET: (value) => value.length >= 3,
};

/** A value's `personal` and `type` are those of its surest word. */
export function valuesAmong(text: string, words: readonly TaggedWord[]): TaggedWord[] {
  const runs: TaggedWord[][] = [];
  words.forEach((word, i) => {
    if (word.personal < LEAST.edge) return;
    const last = runs.at(-1)?.at(-1);
    const goesOn = last && last === words[i - 1] && (last.type === word.type || last.end === word.start);
    if (goesOn) runs.at(-1)!.push(word);
    else runs.push([word]);
  });

  return runs.flatMap((run) => {
    const spelt = run.filter((word) => isSpelt(text, word));
    const [surest] = spelt.toSorted((a, b) => b.personal - a.personal);
    if (!surest || surest.personal < (surest.type === 'PERSON' ? LEAST.name : LEAST.other)) return [];
    // Punctuation at either end belongs to a password, but to no name or address.
    const own = surest.type === 'PERSON' ? ofName(text, spelt) : surest.type === 'ADDRESS' ? spelt : run;
    if (own.length === 0) return [];
    const value = { ...surest, start: own[0]!.start, end: own.at(-1)!.end };
    return (FORMS[value.type]?.(text.slice(value.start, value.end)) ?? true) ? [value] : [];
  });
}

/** Whether a tagged word is a word or a number, and no punctuation mark. */
export function isSpelt(text: string, { start }: TaggedWord): boolean {
  return /[\p{L}\p{N}]/u.test(text.charAt(start));
}

function ofName(text: string, words: TaggedWord[]): TaggedWord[] {
  const hasCapital = ({ start }: TaggedWord): boolean => isCapitalised(text.charAt(start));
  const isJoined = ({ start }: TaggedWord): boolean => /\S/.test(text.charAt(start - 1));
  if (words.length === 1 && namesThing(text, words[0]!)) return [];
  if (words.some(hasCapital))
    return words.filter(
      (word) => hasCapital(word) || isJoined(word) || word.personal >= IN_LOWER_CASE.inName,
    );
  const { start } = words[0]!;
  const capitalises = /\p{Ll},? \p{Lu}\p{Ll}/u.test(text.slice(Math.max(0, start - AROUND), start + AROUND));
  return capitalises && words.every(({ personal }) => personal < IN_LOWER_CASE.alone) ? [] : words;
}

/** Whether the lexicon has a word as a product or a firm, and as no name or word. */
function namesThing(text: string, { start, end }: TaggedWord): boolean {
  return (
    (flagsOf(foldWord(text.slice(start, end))) &
      (Is.Thing | Is.Given | Is.Family | Is.Common | Is.Ordinary)) ===
    Is.Thing
  );
}
