import type { VNode } from 'preact';
import { DAY, HOUR, isWholeDay, MINUTE, SECOND } from '../../src/platform/time.js';
import { counted } from './words.js';

const FORMATS = {
  day: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' }),
  minute: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
  second: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' }),
};
const WHOLE_DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });

type Precision = keyof typeof FORMATS;

/** A time is shown where the reader is. A date with no time is the same date everywhere. */
export function timeText(at: string, to: Precision = 'minute'): string {
  const instant = Date.parse(at);
  return (isWholeDay(instant) && to !== 'second' ? WHOLE_DAY : FORMATS[to]).format(instant);
}

export function Time({ at, to }: { at: string; to?: Precision }): VNode {
  return (
    <time dateTime={at} title={at}>
      {timeText(at, to)}
    </time>
  );
}

/** How long ago, or how far ahead. */
export function ageOf(at: string): string {
  const ms = Math.abs(Date.now() - Date.parse(at));
  const units = Object.entries({ day: DAY, hour: HOUR, minute: MINUTE });
  const [unit, size] = units.find(([, length]) => ms >= length) ?? ['second', SECOND];
  return counted(Math.floor(ms / size), unit);
}
