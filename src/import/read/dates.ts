import { LANGUAGES } from '../../language/languages.js';
import { offsetAt } from '../../language/time/period.js';
import { DAY, MINUTE, SECOND, type Instant } from '../../platform/time.js';

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const CLOCK = String.raw`(?:(?:T|,? +)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)? *(?<half>[AP]M)?)?`;
const ZONE = String.raw` *(?<zone>Z|UTC|GMT)?(?:(?<=:.*)(?<sign>[+-])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?)?`;
const YEAR_FIRST = new RegExp(
  String.raw`^(?<year>\d{4})[-/.](?<a>\d\d?)[-/.](?<b>\d\d?)${CLOCK}${ZONE}$`,
  'i',
);
const YEAR_LAST = new RegExp(
  String.raw`^(?<a>\d\d?)(?<mark>[-/.])(?<b>\d\d?)\k<mark>(?<year>\d{4}|\d\d)${CLOCK}${ZONE}$`,
  'i',
);

/** Day 0 of a spreadsheet's serial dates. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);

/** What a clock showed, held as if it were UTC, and how far that clock was ahead of UTC if the text says. */
interface Written {
  wall: number;
  offset: number | undefined;
}

/** Reads the dates of one file, and gathers what they show of the order of day and month. */
export class Dates {
  /** The first line whose date can be read both ways. */
  ambiguousAt: number | undefined;
  /** Whether any time came without a zone. */
  hasLocalTimes = false;
  readonly #shown = new Set<DateOrder>();

  constructor(
    private readonly timeZone: string,
    private order: DateOrder | undefined,
  ) {}

  /** After a first reading of the file: takes the order on which all its clear dates agree, if there is one. */
  settle(): DateOrder | undefined {
    if (this.#shown.size === 1) [this.order] = this.#shown;
    return this.order;
  }

  /** Undefined for what is not a date. */
  read(value: string, line: number): Instant | undefined {
    const text = value.normalize('NFKC').trim();
    const numeric = (YEAR_FIRST.exec(text) ?? YEAR_LAST.exec(text))?.groups;
    const written = numeric ? this.#fromFields(numeric, line) : (fromNumber(text) ?? fromWords(text));
    if (!written) return undefined;
    const { wall, offset } = written;
    if (offset !== undefined) return wall - offset;
    this.hasLocalTimes = true;
    return wall - offsetAt(wall - offsetAt(wall, this.timeZone), this.timeZone);
  }

  #fromFields(fields: Partial<Record<string, string>>, line: number): Written | undefined {
    const number = (name: string): number => Number(fields[name] ?? 0);
    const { mark, half, zone, sign, fraction = '0' } = fields;
    const [a, b] = [number('a'), number('b')];
    const [month, day] = mark !== undefined && this.#orderOf(a, b, mark, line) === 'dmy' ? [b, a] : [a, b];
    const year = number('year') + (fields['year']?.length === 2 ? (number('year') < 70 ? 2000 : 1900) : 0);
    const hour = half ? (number('hour') % 12) + (/p/i.test(half) ? 12 : 0) : number('hour');
    const date = new Date(Date.UTC(year, month - 1, day, hour, number('minute'), number('second')));
    // February 30th and 25 o'clock would roll over.
    const given = [year, month - 1, day, number('minute')];
    const kept = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), date.getUTCMinutes()];
    if (given.some((part, i) => part !== kept[i])) return undefined;
    if (number('hours') > 14 || number('minutes') > 59) return undefined;
    const offset = (sign === '-' ? -1 : 1) * (number('hours') * 60 + number('minutes')) * MINUTE;
    return {
      wall: date.getTime() + Number(fraction.padEnd(3, '0').slice(0, 3)),
      offset: (zone ?? sign) === undefined ? undefined : offset,
    };
  }

  #orderOf(a: number, b: number, mark: string, line: number): DateOrder {
    if (this.order) return this.order;
    // Only those who put the day first write dots.
    if (mark === '.' || a === b) return 'dmy';
    if (a <= 12 && b <= 12) {
      this.ambiguousAt ??= line;
      return 'dmy';
    }
    const order = a > 12 ? 'dmy' : 'mdy';
    if (Math.min(a, b) <= 12 && Math.max(a, b) <= 31) this.#shown.add(order);
    return order;
  }
}

/** The count of digits tells the unit, for any time since 2001. */
function fromNumber(text: string): Written | undefined {
  const digits = /^(\d+)(?:[.,]\d+)?$/.exec(text)?.[1]?.length;
  const number = Number(text.replace(',', '.'));
  if (digits === 5)
    return { wall: SERIAL_EPOCH + Math.round((number * DAY) / SECOND) * SECOND, offset: undefined };
  if (digits === 10 || digits === 13 || digits === 16 || digits === 19)
    return { wall: Math.round(number * 10 ** (13 - digits)), offset: 0 };
  return undefined;
}

/** A date with a month's name. All of the text must be read, and name its year: "yesterday" says nothing in a file. */
function fromWords(written: string): Written | undefined {
  if (written.length > 100 || !/\d{4}/.test(written) || /\d[./-]\d\d?[./-]\d/.test(written)) return undefined;
  const text = written.replace(/ \(.*\)$| г\.(?=,| |$)/g, '');
  for (const { questions } of LANGUAGES) {
    const [result] = questions?.time.parser.parse(text, { instant: new Date(0), timezone: 0 }) ?? [];
    if (result?.text !== text || result.end) continue;
    const { start } = result;
    if (!(['year', 'month', 'day'] as const).every((unit) => start.isCertain(unit))) continue;
    const part = (unit: Parameters<typeof start.get>[0]): number =>
      (start.isCertain(unit) && start.get(unit)) || 0;
    return {
      wall: Date.UTC(
        part('year'),
        part('month') - 1,
        part('day'),
        part('hour'),
        part('minute'),
        part('second'),
      ),
      offset: start.isCertain('timezoneOffset') ? part('timezoneOffset') * MINUTE : undefined,
    };
  }
  return undefined;
}
