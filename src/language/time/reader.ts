import { DAY } from '../../platform/time.js';
import { patternOfAll } from '../languages.js';
import {
  daysFrom,
  monthsFrom,
  turnOf,
  unitAt,
  yearOf,
  type Cycle,
  type Days,
  type Direction,
  type Wall,
} from './calendar.js';
import { UNITS, type Part, type Role } from './parts.js';

/** A time that a sentence names, in its parts from `first` up to `after`. */
export interface Reading extends Days {
  first: number;
  after: number;
  /** Present if the words fit other weeks or years as well. */
  cycle?: Cycle;
  isRange?: boolean;
}

export interface Setting {
  text: string;
  now: Wall;
  monthFirst: boolean;
  bareYears: boolean;
  /** For words that do not say which Friday or which March they mean. Left out, the sentence's tense decides. */
  direction: Direction | undefined;
}

const YEAR_SUFFIX = patternOfAll(({ questions }) => questions?.time.yearSuffix);
const AMOUNT_UNIT = patternOfAll(({ questions }) => questions?.time.amountUnits);

const YEAR = new RegExp(String.raw`^(?:19|20)\d\d(?=${YEAR_SUFFIX}?$)`);
const AFTER_AMOUNT = new RegExp(String.raw`^(?:[.,]\d|\s?(?:[€$£₽%]|${AMOUNT_UNIT}))`, 'i');
const DAY_OF_MONTH = /^(?:0?[1-9]|[12]\d|3[01])(?=\p{L}{0,2}$)/u;
const IN_DIGITS = /(?<![\d./-])(\d{4}|\d\d?)([./-])(\d\d?)(?:\2(\d{4}|\d\d?))?(?![./-]?\d)/y;

/** How many words away a verb still tells the tense of a date, and how many may stand between a date's parts. */
const TENSE_REACH = 12;
const MOST_LINKS = 2;

const LEADING: readonly Role[] = ['leads', 'since', 'until', 'between'];
const NAMES: readonly Role[] = ['units', 'months', 'weekdays', 'seasons'];
const LEAP_YEAR = 2000;
/** On its own, this number or a lower one is more likely an amount. */
const ROUND_YEAR = 2000;
const LENGTHS = {
  hour: DAY / 24,
  day: DAY,
  weekend: 7 * DAY,
  week: 7 * DAY,
  month: 30 * DAY,
  year: 365 * DAY,
};

/** Reads the times in one sentence. Each takes a look at a few words around it, so the whole takes linear time. */
export class TimeReader {
  readonly #parts: readonly Part[];
  readonly #setting: Setting;

  constructor(parts: readonly Part[], setting: Setting) {
    this.#parts = parts;
    this.#setting = setting;
  }

  *all(): Generator<Reading> {
    let after: number | undefined;
    for (let at = 0; at < this.#parts.length; at++) {
      const isListed = after === at - 1 && this.#has(after, 'and');
      const reading = this.#read(at, isListed || this.#isLed(at));
      if (!reading) continue;
      const whole = this.#range(reading) ?? reading;
      yield whole;
      after = whole.after;
      at = after - 1;
    }
  }

  /** Where a word of this role stands before a part, with only links between. */
  before(at: number, role: Role): number | undefined {
    for (let place = at - 1; place >= at - 1 - MOST_LINKS; place--) {
      if (this.#has(place, role)) return place;
      if (!this.#has(place, 'links')) break;
    }
    return undefined;
  }

  #read(at: number, isLed: boolean): Reading | undefined {
    const day = this.#parts[at]?.is.days;
    if (day !== undefined) return { ...unitAt(this.#setting.now, 'day', day - 2), first: at, after: at + 1 };
    return (
      this.#inDigits(at, isLed) ??
      this.#dayRange(at) ??
      this.#counted(at) ??
      this.#yearFirst(at) ??
      this.#named(at, isLed) ??
      this.#shifted(at) ??
      this.#year(at, isLed)
    );
  }

  /** "From March to May". An end that names its year decides the other's. */
  #range(start: Reading): Reading | undefined {
    if (!this.#has(start.after, 'to') && !this.#has(start.after, 'and')) return undefined;
    const end = this.#read(this.#pastLinks(start.after + 1), true);
    if (!end) return undefined;
    const { from } = start.cycle && !end.cycle ? turnOf(start.cycle, end.from, 'back') : start;
    const { until } = end.cycle ? turnOf(end.cycle, from, 'ahead') : end;
    // "In 2019 and 2024" are two times, where "May and June" and "between 2019 and 2024" are one.
    const areApart =
      this.#has(start.after, 'and') &&
      this.before(start.first, 'between') === undefined &&
      end.from > start.until;
    return areApart || from >= until
      ? undefined
      : { from, until, first: start.first, after: end.after, isRange: true };
  }

  /** "2023-05-03", "3.5.2023", "on 5/3". */
  #inDigits(at: number, isLed: boolean): Reading | undefined {
    const { text, monthFirst } = this.#setting;
    const part = this.#parts[at];
    if (!part || !/^\d/.test(part.text)) return undefined;
    IN_DIGITS.lastIndex = part.start;
    const [whole, a = '', mark, b = '', c] = IN_DIGITS.exec(text) ?? [];
    if (whole === undefined) return undefined;
    const after = at + (c === undefined ? 2 : 3);
    if (a.length === 4) {
      const days = c === undefined ? undefined : dayIn(Number(a), Number(b) - 1, Number(c));
      return days && YEAR.test(a) ? { ...days, first: at, after } : undefined;
    }
    // Without a full year these are as likely a version, a score or a fraction.
    const isDotted = mark === '.' && b.length === 2 && (c !== undefined || text[IN_DIGITS.lastIndex] === '.');
    const isDate = c?.length === 4 ? YEAR.test(c) : isLed && (mark === '/' || isDotted);
    if (!isDate) return undefined;
    const isMonthFirst = Number(b) > 12 || (monthFirst && mark !== '.' && Number(a) <= 12);
    const [month, day] = isMonthFirst ? [Number(a) - 1, Number(b)] : [Number(b) - 1, Number(a)];
    const year = c === undefined ? undefined : Number(c) + (c.length === 4 ? 0 : 2000);
    const days = dayIn(year ?? LEAP_YEAR, month, day);
    if (!days) return undefined;
    return year === undefined ? this.#turn(yearly(month, 1, day), at, after) : { ...days, first: at, after };
  }

  /** "3-5 March", "from 3 to 5 March". */
  #dayRange(at: number): Reading | undefined {
    const day = this.#number(at, DAY_OF_MONTH);
    if (day === undefined) return undefined;
    const gap = this.#setting.text.slice(this.#parts[at]?.end, this.#parts[at + 1]?.start ?? 0);
    const place = this.#has(at + 1, 'to') ? at + 2 : at + 1;
    if (place === at + 1 && !/^\.? ?[-–] ?$/.test(gap)) return undefined;
    const lastDay = this.#number(place, DAY_OF_MONTH) ?? 0;
    const end = lastDay > day ? this.#named(place, true) : undefined;
    if (!end) return undefined;
    const from = end.from - (lastDay - day) * DAY;
    return { from, until: end.until, first: at, after: end.after, isRange: true };
  }

  /** "Last year in May". */
  #yearFirst(at: number): Reading | undefined {
    const year = this.#shiftedUnit(at);
    if (year?.unit !== 'year' || !this.#has(year.after, 'leads')) return undefined;
    const named = this.#has(year.after + 1, 'weekdays') ? undefined : this.#named(year.after + 1, true);
    if (!named?.cycle) return undefined;
    const days = named.cycle(unitAt(this.#setting.now, 'year', year.shift).from, 0);
    return { ...days, first: at, after: named.after };
  }

  /** "Two days ago", "in a week", "the last three weeks". */
  #counted(at: number): Reading | undefined {
    const { now } = this.#setting;
    const isLast = this.#has(at, 'last');
    const sign = this.#has(at, 'agoBefore') ? -1 : Number(this.#has(at, 'ahead'));
    const start = sign !== 0 || isLast ? at + 1 : at;
    const count = this.#count(start);
    let place = count === undefined ? start : start + 1;
    const endsNow = isLast || this.#has(place, 'last');
    if (!isLast && endsNow) place++;
    const unit = UNITS[this.#parts[place]?.is.units ?? -1];
    if (!unit) return undefined;
    if (endsNow) {
      if (count === undefined) return undefined;
      const from = unitAt(now - count * LENGTHS[unit], 'day').from;
      return { from, until: unitAt(now, 'day').until, first: at, after: place + 1 };
    }
    if (this.#has(place + 1, 'agoAfter'))
      return { ...unitAt(now, unit, -(count ?? 1)), first: at, after: place + 2 };
    // Some languages leave out the "one" of "in one week". But "in year 3" and "years ago" name no time.
    if (sign === 0 || (count === undefined && (sign < 0 || this.#has(at, 'leads')))) return undefined;
    // A question about the past means "within" by "in two days".
    if (sign > 0 && this.#has(at, 'leads') && (this.#setting.direction ?? this.#tense(at)) === 'back')
      return undefined;
    return { ...unitAt(now, unit, sign * (count ?? 1)), first: at, after: place + 1 };
  }

  /** "Last week", in either order of the two words. */
  #shifted(at: number): Reading | undefined {
    const found = this.#shiftedUnit(at);
    // "The last day" and "the last week of March" are not counted from today.
    if (!found || found.unit === 'day' || found.unit === 'hour') return undefined;
    if (this.#has(found.after, 'links') && this.#has(this.#pastLinks(found.after), 'months'))
      return undefined;
    const { unit, shift, after } = found;
    if (unit === 'weekend' && shift === 0)
      return this.#turn((day, later) => unitAt(day, unit, later), at, after);
    return { ...unitAt(this.#setting.now, unit, shift), first: at, after };
  }

  #shiftedUnit(at: number): { unit: (typeof UNITS)[number]; shift: number; after: number } | undefined {
    const [own, following] = [at, at + 1].map((place) => UNITS[this.#parts[place]?.is.units ?? -1]);
    const shift = this.#shift(at);
    if (following && shift !== undefined) return { unit: following, shift, after: at + 2 };
    const trailing = own && this.#trailingShift(at + 1);
    if (own && trailing !== undefined) return { unit: own, shift: trailing, after: at + 2 };
    return own === 'weekend' && this.#isLed(at) ? { unit: own, shift: 0, after: at + 1 } : undefined;
  }

  /** A weekday, a month or a season, with what narrows it: "last Friday", "3 May 2023", "last summer". */
  #named(at: number, isLed: boolean): Reading | undefined {
    let shift = this.#shift(at);
    let day = this.#number(at, DAY_OF_MONTH);
    const place = day === undefined ? at + Number(shift !== undefined) : this.#pastLinks(at + 1);
    const part = this.#parts[place];
    if (!part) return undefined;
    const { months: month, seasons: season, weekdays: weekday } = part.is;
    if (month === undefined && (day !== undefined || (season ?? weekday) === undefined)) return undefined;

    let after = place + 1;
    if (month !== undefined && day === undefined && !this.#has(after + 1, 'units')) {
      day = this.#number(after, DAY_OF_MONTH);
      if (day !== undefined) after++;
    }
    const year = weekday === undefined ? this.#yearAfter(after) : undefined;
    if (shift === undefined && !year) {
      shift = this.#trailingShift(after);
      if (shift !== undefined) after++;
    }
    const isNarrowed = day !== undefined || shift !== undefined;
    const isName = /^\p{Lu}/u.test(part.text) || !this.#has(place, 'verbs') || shift === -1 || shift === 1;
    const isSeasonNow = season !== undefined && shift === 0;
    const isMeant = isLed || year?.isWritten === true || (isNarrowed && isName) || isSeasonNow;
    if (this.#has(place, 'doubtful') && !isMeant) return undefined;

    if (weekday !== undefined) {
      // In "Friday, 3 May" the date says more.
      const date = this.#pastLinks(after);
      if (this.#has(date, 'months') || this.#has(this.#pastLinks(date + 1), 'months')) return undefined;
      return this.#turn(weekly(weekday), at, after, shift);
    }
    if (month !== undefined && day !== undefined && !dayIn(LEAP_YEAR, month, day)) return undefined;
    // A year's winter is the one that holds its January.
    const cycle = month === undefined ? yearly(((3 * (season ?? 0) + 3) % 12) - 1, 3) : yearly(month, 1, day);
    if (year) return { ...cycle(Date.UTC(year.year, 0), 0), first: at, after: year.after };
    return this.#turn(cycle, at, after, shift);
  }

  /** "2023", "of 2023", "of last year". */
  #yearAfter(at: number): { year: number; after: number; isWritten: boolean } | undefined {
    const place = this.#pastLinks(at);
    const year = this.#number(place, YEAR);
    if (year !== undefined) return { year, after: this.#pastYearWord(place + 1), isWritten: true };
    const found = this.#shiftedUnit(place);
    return found?.unit === 'year'
      ? { year: yearOf(this.#setting.now) + found.shift, after: found.after, isWritten: false }
      : undefined;
  }

  #year(at: number, isLed: boolean): Reading | undefined {
    const year = this.#number(at, YEAR);
    if (year === undefined) return undefined;
    const { text, bareYears } = this.#setting;
    const end = this.#parts[at]?.end ?? 0;
    if (AFTER_AMOUNT.test(text.slice(end, end + 8))) return undefined;
    if (!isLed && !(bareYears && year > ROUND_YEAR)) return undefined;
    return { ...monthsFrom(year, 0, 12), first: at, after: this.#pastYearWord(at + 1) };
  }

  #turn(cycle: Cycle, first: number, after: number, shift?: number): Reading {
    const { now, direction } = this.#setting;
    if (shift === -1 || shift === 1)
      return { ...turnOf(cycle, now, shift < 0 ? 'last' : 'next'), first, after };
    const way = shift === 0 ? this.#tense(first) : (direction ?? this.#tense(first));
    return { ...turnOf(cycle, now, way), first, after, cycle };
  }

  /** The nearest word of tense decides. */
  #tense(at: number): Direction {
    for (let away = 1; away <= TENSE_REACH; away++) {
      if (this.#has(at - away, 'future') || this.#has(at + away, 'future')) return 'ahead';
      if (this.#has(at - away, 'past') || this.#has(at + away, 'past')) return 'back';
    }
    return 'nearest';
  }

  #isLed(at: number): boolean {
    return LEADING.some((role) => this.before(at, role) !== undefined);
  }

  #shift(at: number): number | undefined {
    if (this.#has(at, 'last')) return -1;
    if (this.#has(at, 'next')) return 1;
    return this.#has(at, 'current') ? 0 : undefined;
  }

  /** A "last" or "next" that follows its noun, as in French, but not the "last" of "Monday last week". */
  #trailingShift(at: number): number | undefined {
    const shift = this.#shift(at);
    const isAnothers = NAMES.some((role) => this.#has(at + 1, role));
    return shift === 0 || isAnothers ? undefined : shift;
  }

  #count(at: number): number | undefined {
    const place = this.#parts[at]?.is.numbers;
    return place === undefined ? this.#number(at, /^\d{1,3}$/) : place + 1;
  }

  #number(at: number, pattern: RegExp): number | undefined {
    const digits = pattern.exec(this.#parts[at]?.text ?? '')?.[0];
    return digits === undefined ? undefined : Number(digits);
  }

  #pastLinks(at: number): number {
    let place = at;
    while (place < at + MOST_LINKS && this.#has(place, 'links')) place++;
    return place;
  }

  /** Skips the word for "year" that some languages put after the digits. */
  #pastYearWord(at: number): number {
    return at + Number(this.#parts[at]?.is.units === UNITS.indexOf('year'));
  }

  #has(at: number, role: Role): boolean {
    return this.#parts[at]?.is[role] !== undefined;
  }
}

function weekly(weekday: number): Cycle {
  return (day, later) => daysFrom(unitAt(day, 'week', later).from + weekday * DAY, 1);
}

function yearly(month: number, months: number, dayOfMonth?: number): Cycle {
  return (day, later) =>
    dayOfMonth === undefined
      ? monthsFrom(yearOf(day) + later, month, months)
      : daysFrom(Date.UTC(yearOf(day) + later, month, dayOfMonth), 1);
}

/** Nothing for a day that the calendar does not have. */
function dayIn(year: number, month: number, day: number): Days | undefined {
  const from = Date.UTC(year, month, day);
  return new Date(from).getUTCMonth() === month ? daysFrom(from, 1) : undefined;
}
