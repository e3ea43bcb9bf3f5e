import type { Range } from '../../domain/pii.js';
import { LANGUAGES, listOfAll, patternOfAll } from '../../language/languages.js';
import { foldWord, wordsIn } from '../../language/words.js';
import { FILLER } from '../plain-view.js';
import { matchesOf, type Recognizer } from '../recognizer.js';
import type { Scan } from '../scan.js';

const DAY_SUFFIX = patternOfAll(({ cues }) => cues?.birthDates?.daySuffixes);
const BEFORE_DAY = patternOfAll(({ cues }) => cues?.birthDates?.beforeDay);
const BEFORE_MONTH = patternOfAll(({ cues }) => cues?.birthDates?.beforeMonth);
const BEFORE_YEAR = patternOfAll(({ cues }) => cues?.birthDates?.beforeYear);
const AFTER_HOUR = patternOfAll(({ cues }) => cues?.birthDates?.afterHour);

const MONTH = `(?:${listOfAll(({ cues }) => cues?.months).join('|')})\\.?`;
const DAY = String.raw`[0-3]?\d(?:${DAY_SUFFIX}|\.)?`;
const YEAR = String.raw`(?:(?:,| ${BEFORE_YEAR})? (?:19|20)\d\d|, \d\d(?![ :]\d| ${AFTER_HOUR}))?`;
const FORMS = [
  String.raw`[0-3]?\d([./ -])[0-3]?\d\1(?:(?:19|20)\d\d|\d\d)`,
  String.raw`(?:19|20)\d\d([./-])[01]?\d\2[0-3]?\d`,
  String.raw`${DAY}(?: ${BEFORE_MONTH})?[ -]${MONTH}(?:-\d{2,4}|${YEAR})`,
  `${MONTH} (?:${BEFORE_DAY} )?${DAY}${YEAR}`,
  String.raw`[0-3]\d${MONTH}(?:19|20)?\d\d`,
  String.raw`\d{8}`,
];
const DATE = new RegExp(String.raw`(?<![\p{L}\d])(?:${FORMS.join('|')})(?![\p{L}\d])`, 'giu');

/** The date of a birthday party is an ordinary date. */
const OCCASION = new RegExp(
  patternOfAll(({ cues }) => cues?.birthDates?.occasions),
  'i',
);
const AFTER_DATE = new RegExp(`^ ?${patternOfAll(({ cues }) => cues?.birthDates?.afterDate)}`, 'i');

/** How many words may stand between a date and a cue after it. */
const CUE_AFTER = 4;

/** An ordinary date is not personal data, so only an announced one counts. */
export const birthDate: Recognizer = function* (scan) {
  const cued = [scan.asked, ...scan.cues.map(({ values }) => values)].some((types) =>
    types.includes('BIRTH_DATE'),
  );
  if (!scan.hasDigits || !(cued || scan.text.includes(FILLER))) return;
  for (const { 0: value, index } of matchesOf(DATE, scan.text)) {
    const span = {
      start: index,
      end: index + value.replace(/\.$/, '').length,
      type: 'BIRTH_DATE',
      announced: true,
    };
    const following = isNamedAfter(scan, span);
    const announced =
      scan.cueFor(span).types.includes('BIRTH_DATE') &&
      !OCCASION.test(scan.text.slice(Math.max(0, index - 30), index));
    // As in a form: a name that is already masked, and then a date from the last century or the start of this one.
    const afterName =
      /\ufffc,? $/.test(scan.text.slice(Math.max(0, index - 3), index)) && /\D(?:19[2-9]|200)\d$/.test(value);
    if (following || announced || afterName) yield span;
  }
};

/** "3/9/1984 is my date of birth". A cue that is followed by a date of its own belongs to that date. */
function isNamedAfter(scan: Scan, { end }: Range): boolean {
  if (AFTER_DATE.test(scan.text.slice(end, end + 16))) return true;
  const next = scan.wordAt(end);
  const cue = scan.cueFrom(next);
  if (!cue?.values.includes('BIRTH_DATE') || cue.from - next > CUE_AFTER) return false;
  const between = scan.text.slice(end, scan.words[cue.from]?.start);
  const own = scan.words.slice(cue.to, cue.to + CUE_AFTER).some(({ text }) => /^\d/.test(text));
  return !own && !/[.!?;\n\d]/.test(between) && !OCCASION.test(scan.text.slice(end, end + 50));
}

/** Every date in a text, with its identity. */
export function datesIn(text: string): (Range & { identity: string })[] {
  return matchesOf(DATE, text).map(({ 0: value, index }) => ({
    start: index,
    end: index + value.replace(/\.$/, '').length,
    identity: dateIdentity(value),
  }));
}

/** A date's numbers from the smallest up, because 03/12 and 12.03 may be the same day. */
export function dateIdentity(value: string): string {
  const numbers = wordsIn(value.replace(/(?<=\d)\p{L}{3,}(?=\d)/u, ' $& ')).flatMap(({ folded }) =>
    /^\d/.test(folded) ? Number.parseInt(folded, 10) : (monthNumber(folded) ?? []),
  );
  return numbers.toSorted((a, b) => a - b).join('-');
}

/** For a month's name, or at least its first three letters. */
function monthNumber(folded: string): number | undefined {
  if (folded.length < 3) return undefined;
  for (const { cues } of LANGUAGES) {
    const index = cues?.months?.findIndex((name) => foldWord(name).startsWith(folded)) ?? -1;
    if (index >= 0) return index + 1;
  }
  return undefined;
}
