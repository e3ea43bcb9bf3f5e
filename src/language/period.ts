import type { ParsedResult } from 'chrono-node';
import type { Range } from '../domain/pii.js';
import { DAY, MINUTE, type Instant } from '../domain/time.js';
import type { Language } from './language.js';
import { languageOf, phrasesOfAll } from './languages.js';
import { foldWord, wordsIn } from './words.js';

/** A stretch of time that a query names, and where it names it. */
export interface Period extends Range {
  from: Instant;
  until: Instant;
}

type Unit = 'day' | 'week' | 'month' | 'year';

/** Wall-clock time in the caller's zone, held as if it were UTC, so that calendar arithmetic needs no zone. */
type Wall = number;

const TIME_WORDS = phrasesOfAll(({ questions, cues }) => [...questions.time.words, ...cues.months]);
const YEAR = /(?<=\b(?:in|during|of|en) |в )(?:19|20)\d\d\b/i;
const LONGEST_READ = 500;

export function mentionsTime(text: string): boolean {
  return TIME_WORDS.all(wordsIn(text)).length > 0;
}

/** Reads "in March", "two days ago" or «на прошлой неделе» as whole days of the caller's calendar. Memory looks back, so "March" is the last one. */
export function periodIn(query: string, now: Instant, timeZone: string): Period | undefined {
  const text = query.slice(0, LONGEST_READ);
  if (!/\d[./-]\d|\d{4}/.test(text) && !mentionsTime(text)) return undefined;
  const language = languageOf(text);
  const today = now + offsetAt(now, timeZone);
  const found = parsed(text, language, today) ?? namedMonth(text, language, today) ?? namedYear(text);
  if (!found) return undefined;

  const toInstant = (wall: Wall): Instant => wall - offsetAt(wall - offsetAt(wall, timeZone), timeZone);
  const [from, until, before] = [toInstant(found.from), toInstant(found.until), text.slice(0, found.start)];
  if (language.questions.time.since.test(before)) return { ...found, from, until: Math.max(now, until) };
  return language.questions.time.until.test(before)
    ? { ...found, from: -Infinity, until: from }
    : { ...found, from, until };
}

function parsed(text: string, language: Language, today: Wall): Period | undefined {
  const results = language.questions.time.parser.parse(text, { instant: new Date(today), timezone: 0 });
  // "For two weeks" is a length and "now" is no period, and chrono reads both as dates.
  const result = results.find(
    ({ text: said }) =>
      !/^(?:for|within|now$|сейчас|maintenant|в течение|pendant)/i.test(said) &&
      /\d[./-]\d|\p{L}/u.test(said),
  );
  if (!result) return undefined;
  const { start, end, index } = result;
  const unit = unitOf(result, language);
  let first = dayOf(start);
  let last = end ? dayOf(end) : first;

  if (first > today && !start.isCertain('year')) {
    const back = (day: Wall): Wall => (start.isCertain('month') ? shifted(day, -12) : day - 7 * DAY);
    if (floor(first, unit) > today) [first, last] = [back(first), back(last)];
  }
  return {
    start: index,
    end: index + result.text.length,
    from: floor(first, unit),
    until: next(floor(last, unit), unit),
  };
}

function dayOf(components: ParsedResult['start']): Wall {
  return Date.UTC(
    components.get('year') ?? 0,
    (components.get('month') ?? 1) - 1,
    components.get('day') ?? 1,
  );
}

function unitOf({ text, start }: ParsedResult, { questions: { time }, cues }: Language): Unit {
  const hasMonthName = wordsIn(text).some(({ folded }) =>
    cues.months.some((month) => foldWord(month).startsWith(folded.slice(0, 3)) && folded.length > 2),
  );
  if (hasMonthName || /\d[./-]\d/.test(text)) return start.isCertain('day') ? 'day' : 'month';
  if (start.isCertain('weekday') || /weekend/i.test(text)) return 'day';
  return (['week', 'month', 'year'] as const).find((unit) => time[unit].test(text)) ?? 'day';
}

/** A month on its own, which chrono does not read in every language. */
function namedMonth(text: string, { cues }: Language, today: Wall): Period | undefined {
  const words = wordsIn(text);
  const months = cues.months.slice(0, 12).map(foldWord);
  const at = words.findIndex(
    ({ folded }, i) =>
      months.includes(folded) && /^(?:in|en|de|depuis|since)$/.test(words[i - 1]?.folded ?? ''),
  );
  const word = words[at];
  if (!word) return undefined;
  const year = /^\d{4}$/.test(words[at + 1]?.text ?? '') ? words[at + 1] : undefined;
  const first = Date.UTC(
    year ? Number(year.text) : new Date(today).getUTCFullYear(),
    months.indexOf(word.folded),
  );
  const from = !year && first > today ? shifted(first, -12) : first;
  return { start: word.start, end: (year ?? word).end, from, until: next(from, 'month') };
}

function namedYear(text: string): Period | undefined {
  const match = YEAR.exec(text);
  if (!match) return undefined;
  const year = Number(match[0]);
  return { start: match.index, end: match.index + 4, from: Date.UTC(year, 0), until: Date.UTC(year + 1, 0) };
}

/** Weeks begin on Monday. */
function floor(day: Wall, unit: Unit): Wall {
  const date = new Date(day);
  if (unit === 'week') return day - ((date.getUTCDay() + 6) % 7) * DAY;
  return unit === 'day' ? day : Date.UTC(date.getUTCFullYear(), unit === 'month' ? date.getUTCMonth() : 0);
}

function next(start: Wall, unit: Unit): Wall {
  if (unit === 'month' || unit === 'year') return shifted(start, unit === 'month' ? 1 : 12);
  return start + (unit === 'week' ? 7 : 1) * DAY;
}

function shifted(day: Wall, months: number): Wall {
  const date = new Date(day);
  return date.setUTCMonth(date.getUTCMonth() + months);
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** How far a zone's clocks are ahead of UTC at an instant. */
export function offsetAt(instant: Instant, timeZone: string): number {
  if (timeZone === 'UTC') return 0;
  const zone = timeZone.toLowerCase();
  const format = formats.get(zone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  formats.set(zone, format);
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(instant)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
}
