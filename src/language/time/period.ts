import type { Range } from '../../domain/pii.js';
import { MINUTE, type Instant } from '../../platform/time.js';
import type { Days, Direction, Wall } from './calendar.js';
import { guessLanguage } from '../guess.js';
import { phrasesOfAll, wordsOfAll } from '../languages.js';
import { formsOf, partsOf, sentencesOf } from './parts.js';
import { TimeReader } from './reader.js';
import { foldWord, wordsIn, type Word } from '../words.js';

/** A stretch of time that a query names, and where it names it. */
export interface Period extends Range {
  from: Instant;
  until: Instant;
}

/** A time as a text names it. With `open`, it is only one end of what is meant. */
interface Named extends Days, Range {
  open: 'since' | 'until' | undefined;
}

const DOUBTFUL = wordsOfAll(({ questions }) => questions?.time.doubtful);
const TIME_WORDS = phrasesOfAll(({ questions }) => {
  if (!questions) return [];
  const { words, days, weekdays, months, seasons } = questions.time;
  return formsOf([...words, ...days, ...weekdays, ...months, ...seasons]).filter(
    (word) => !DOUBTFUL.has(foldWord(word)),
  );
});
const DATE_DIGITS = /\d[./-]\d|(?:19|20)\d\d/;
const LONGEST_READ = 500;
const MOST_TOLD = 4;
/** Whether words name a time does not depend on when they were said. */
const ANY_DAY = 0;

/** Most texts are settled by one pass over their words. Only a "may" or a "2023" has to be read in its sentence. */
export function mentionsTime(text: string): boolean {
  const words = wordsIn(text);
  if (TIME_WORDS.all(words).length > 0) return true;
  return isInDoubt(text, words) && timesIn(text, words, ANY_DAY, 'nearest').next().done !== true;
}

/** Reads "in March" or "two days ago" as whole days of the caller's calendar. Memory looks back, so "March" is the last one. */
export function periodIn(query: string, now: Instant, timeZone: string): Period | undefined {
  const text = query.slice(0, LONGEST_READ);
  const [found] = timesIn(text, wordsIn(text), now + offsetAt(now, timeZone), 'back');
  if (!found) return undefined;

  const toInstant = (wall: Wall): Instant => wall - offsetAt(wall - offsetAt(wall, timeZone), timeZone);
  const { start, end, open } = found;
  const [from, until] = [toInstant(found.from), toInstant(found.until)];
  if (open === 'since') return { start, end, from, until: Math.max(now, until) };
  return open === 'until' ? { start, end, from: -Infinity, until: from } : { start, end, from, until };
}

/**
 * The first few periods that a message speaks of, as UTC days, read against when it was said. "In September" is the
 * nearest one in the direction that its sentence looks. "Since March" gives March, which is when something happened.
 */
export function periodsTold(
  text: string,
  at: Instant,
  direction?: Direction,
): { from: Instant; until: Instant }[] {
  const periods: Days[] = [];
  for (const { from, until } of timesIn(text, wordsIn(text), at, direction)) {
    if (!periods.some((known) => known.from === from && known.until === until)) periods.push({ from, until });
    if (periods.length === MOST_TOLD) break;
  }
  return periods;
}

/** A sentence is read in the first of the text's likeliest languages that finds a time in it. */
function* timesIn(
  text: string,
  words: readonly Word[],
  now: Wall,
  direction: Direction | undefined,
): Generator<Named> {
  if (!mayNameTime(text, words)) return;
  const { likeliest, lead } = guessLanguage(text, words);
  for (const sentence of sentencesOf(text, words)) {
    if (!mayNameTime(text.slice(sentence[0]?.start, sentence.at(-1)?.end), sentence)) continue;
    for (const language of likeliest) {
      if (!language.questions) continue;
      const { monthFirst = false, bareYears = false } = language.questions.time;
      const parts = partsOf(sentence, language);
      const reader = new TimeReader(parts, {
        text,
        now,
        direction,
        monthFirst,
        bareYears: bareYears && lead > 0,
      });
      let isRead = false;
      for (const { from, until, first, after, isRange } of reader.all()) {
        const [since, before] = isRange ? [] : [reader.before(first, 'since'), reader.before(first, 'until')];
        const start = parts[since ?? before ?? first]?.start ?? 0;
        const open = since === undefined ? (before === undefined ? undefined : 'until') : 'since';
        isRead = true;
        yield { from, until, start, end: parts[after - 1]?.end ?? start, open };
      }
      if (isRead) break;
    }
  }
}

function mayNameTime(text: string, words: readonly Word[]): boolean {
  return isInDoubt(text, words) || TIME_WORDS.all(words).length > 0;
}

function isInDoubt(text: string, words: readonly Word[]): boolean {
  return DATE_DIGITS.test(text) || words.some(({ folded }) => DOUBTFUL.has(folded));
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
