import { DateTime } from 'luxon';
import { LANGUAGES } from '../../language/languages.js';
import { offsetAt } from '../../language/time/period.js';
import { invalidField } from '../../platform/errors.js';
import type { Source } from '../../platform/text-source.js';
import { DAY, MINUTE, SECOND, toIso, type Instant } from '../../platform/time.js';

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const YEAR_FIRST = /^(?!00)(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)(.*)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2((?!00)\d{4}|\d\d)(?!\d)(.*)$/;

/** Luxon's formats for what may follow a date in digits. "Z" is an offset such as +05:30, and "ZZZ" one such as +0530. */
const CLOCKS = ['H:mm:ss', 'H:mm:ss.u', 'H:mm', 'h:mma', 'h:mm:ssa', 'h:mm:ss.ua'];
const TIMES = [...['', 'Z', 'ZZZ'].flatMap((offset) => CLOCKS.map((clock) => ` ${clock}${offset}`)), ''];
const LUXON = { locale: 'en-US', zone: 'utc', setZone: true };
const PARSERS = TIMES.map((time) => DateTime.buildFormatParser(`yyyy-M-d${time}`, LUXON));

/** Day 0 of a spreadsheet's serial dates. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);

/** A time as the file gives it. Without a zone, `instant` is the clock time read as UTC. */
interface Written {
  instant: Instant;
  hasZone: boolean;
}

/** Reads the dates of one file, and works out whether the file puts the day or the month first. */
export class Dates {
  /** Whether any time came without a zone. */
  hasLocalTimes = false;
  /** The first line whose date can be read both ways. */
  #ambiguousAt: number | undefined;
  /** The orders of the dates that can be read only one way. */
  readonly #seen = new Set<DateOrder>();

  constructor(
    private readonly timeZone: string,
    private order: DateOrder | undefined,
  ) {}

  /**
   * Call this after a first pass over the file. If any date was ambiguous, it returns the order of the clear dates,
   * which the next pass uses. It refuses the file if there are no clear dates, or if they disagree.
   */
  settle(source: Pick<Source, 'refusal'>): DateOrder | undefined {
    if (this.#ambiguousAt === undefined) return undefined;
    if (this.#seen.size !== 1)
      throw source.refusal(
        this.#ambiguousAt,
        'the date can be read with the day or the month first. Give --date-order dmy or --date-order mdy',
      );
    [this.order] = this.#seen;
    return this.order;
  }

  /** Reads a field's value as an ISO 8601 time. Throws if the value is not a date. */
  readField(field: string, value: string, line: number): string {
    const instant = this.read(value, line);
    if (instant === undefined) throw invalidField(field, 'is not a date. Write it as 2026-03-02 10:00');
    return toIso(instant);
  }

  /** Undefined if the value is not a date. */
  read(value: string, line: number): Instant | undefined {
    const text = value.normalize('NFKC').trim();
    const written =
      fromYearFirst(text) ?? this.#fromYearLast(text, line) ?? fromNumber(text) ?? fromWords(text);
    if (!written) return undefined;
    const { instant, hasZone } = written;
    if (hasZone) return instant;
    this.hasLocalTimes = true;
    // Luxon would read the hour that repeats in autumn by today's offset, so a second import could read it differently.
    return instant - offsetAt(instant - offsetAt(instant, this.timeZone), this.timeZone);
  }

  #fromYearLast(text: string, line: number): Written | undefined {
    const [, first, separator, second, digits = '', time] = YEAR_LAST.exec(text) ?? [];
    if (time === undefined) return undefined;
    const year = digits.length === 4 ? digits : `${Number(digits) < 70 ? 20 : 19}${digits}`;
    const readAs = (order: DateOrder): Written | undefined =>
      fromDigits(order === 'dmy' ? `${year}-${second}-${first}` : `${year}-${first}-${second}`, time);
    if (this.order) return readAs(this.order);
    // Dots are only written with the day first.
    if (separator === '.' || Number(first) === Number(second)) return readAs('dmy');

    const [dayFirst, monthFirst] = [readAs('dmy'), readAs('mdy')];
    if (dayFirst && monthFirst) this.#ambiguousAt ??= line;
    else if (dayFirst ?? monthFirst) this.#seen.add(dayFirst ? 'dmy' : 'mdy');
    return dayFirst ?? monthFirst;
  }
}

function fromYearFirst(text: string): Written | undefined {
  const [, year, month, day, time] = YEAR_FIRST.exec(text) ?? [];
  return time === undefined ? undefined : fromDigits(`${year}-${month}-${day}`, time);
}

/** `time` is the text that follows the date. Its punctuation is made to match the formats. */
function fromDigits(date: string, time: string): Written | undefined {
  const plain = time
    .replace(/^(?:T|,? +)(?=\d)/i, ' ')
    .replace(/[.,](\d{1,3})\d*/, '.$1')
    .replace(/ *(?:Z|UTC|GMT)(?=[+-]|$)| +(?=[AP+-])/gi, '');
  for (const parser of PARSERS) {
    const parsed = DateTime.fromFormatParser(date + plain, parser, LUXON);
    // No zone is 15 hours from UTC.
    if (parsed.isValid && Math.abs(parsed.offset) < 15 * 60)
      return { instant: parsed.toMillis(), hasZone: /Z|UTC|GMT|[+-]/i.test(time) };
  }
  return undefined;
}

/** A spreadsheet's serial day, or a Unix time. The number of digits gives the unit, for any time since 2001. */
function fromNumber(text: string): Written | undefined {
  const digits = /^(\d+)(?:[.,]\d+)?$/.exec(text)?.[1]?.length;
  const number = Number(text.replace(',', '.'));
  if (digits === 5)
    return { instant: SERIAL_EPOCH + Math.round((number * DAY) / SECOND) * SECOND, hasZone: false };
  if (digits === 10 || digits === 13 || digits === 16 || digits === 19)
    return { instant: Math.round(number * 10 ** (13 - digits)), hasZone: true };
  return undefined;
}

/** A date with a month's name. chrono must read all of the text and find a year: "yesterday" means nothing in a file. */
function fromWords(written: string): Written | undefined {
  if (written.length > 100 || !/\d{4}/.test(written) || /\d[./-]\d\d?[./-]\d/.test(written)) return undefined;
  // chrono stops at a zone's name in brackets, and at the one-letter word for "year" that some languages write.
  const text = written.replace(/ \(.*\)$|(?<=\d{4}) \p{L}\.(?=,| |$)/gu, '');
  for (const { questions } of LANGUAGES) {
    const [result] = questions?.time.parser.parse(text, { instant: new Date(0), timezone: 0 }) ?? [];
    if (result?.text !== text || result.end) continue;
    const { start } = result;
    if (!(['year', 'month', 'day'] as const).every((unit) => start.isCertain(unit))) continue;
    // chrono fills in what the text leaves out, such as noon for the hour.
    const part = (unit: Parameters<typeof start.get>[0]): number =>
      (start.isCertain(unit) && start.get(unit)) || 0;
    const clock = Date.UTC(
      part('year'),
      part('month') - 1,
      part('day'),
      part('hour'),
      part('minute'),
      part('second'),
    );
    return { instant: clock - part('timezoneOffset') * MINUTE, hasZone: start.isCertain('timezoneOffset') };
  }
  return undefined;
}
