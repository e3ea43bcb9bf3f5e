import type { Range } from '../../../domain/pii.js';
import { LANGUAGES } from '../../../language/languages.js';
import { foldWord, wordsIn } from '../../../language/words.js';
import { FILLER } from '../plain-view.js';
import { matchesOf, type Recognizer } from '../recognizer.js';

const MONTH = `(?:${LANGUAGES.flatMap(({ cues }) => cues.months).join('|')})\\.?`;
const DAY = String.raw`[0-3]?\d(?:st|nd|rd|th|er|-?го)?`;
const YEAR = String.raw`(?:,? (?:19|20)\d\d|, \d\d(?![ :]\d| [ap]m))?`;
const FORMS = [
  String.raw`[0-3]?\d([./ -])[0-3]?\d\1(?:(?:19|20)\d\d|\d\d)`,
  String.raw`(?:19|20)\d\d([./-])[01]?\d\2[0-3]?\d`,
  String.raw`${DAY}(?: of)?[ -]${MONTH}(?:-\d{2,4}|${YEAR})`,
  `${MONTH} (?:the )?${DAY}${YEAR}`,
  String.raw`\d{8}`,
];
const DATE = new RegExp(String.raw`(?<![\p{L}\d])(?:${FORMS.join('|')})(?![\p{L}\d])`, 'giu');

/** The date of a birthday party is an ordinary date. */
const OCCASION = /party|present|gift|dinner|cake|celebrat|вечеринк|подар|отмеча|праздн/i;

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
    const following = /^ ?(?:г\.? ?р|года рождения)/i.test(scan.text.slice(span.end, span.end + 16));
    const announced =
      scan.cueFor(span).types.includes('BIRTH_DATE') &&
      !OCCASION.test(scan.text.slice(Math.max(0, index - 30), index));
    // As in a form: a name that is already masked, and then a date from the last century or the start of this one.
    const afterName =
      /\ufffc,? $/.test(scan.text.slice(Math.max(0, index - 3), index)) && /\D(?:19[2-9]|200)\d$/.test(value);
    if (following || announced || afterName) yield span;
  }
};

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
  const numbers = wordsIn(value).flatMap(({ folded }) => {
    const month = LANGUAGES.map(({ cues }) =>
      cues.months.findIndex((name) => foldWord(name).startsWith(folded)),
    ).find((index) => index >= 0);
    return /^\d/.test(folded)
      ? Number.parseInt(folded, 10)
      : month === undefined || folded.length < 3
        ? []
        : month + 1;
  });
  return numbers.toSorted((a, b) => a - b).join('-');
}
