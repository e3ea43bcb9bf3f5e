import { DAY } from '../../platform/time.js';
import type { TimeUnit } from './time-words.js';

/** Wall-clock time in the caller's zone, held as if it were UTC, so that calendar arithmetic needs no zone. */
export type Wall = number;

export interface Days {
  from: Wall;
  until: Wall;
}

/** A time that comes round again, such as Friday or March: its turn in a day's own week or year, or so many later. */
export type Cycle = (day: Wall, later: number) => Days;

/** Which turn of a cycle is meant. `back` and `ahead` may be the one in progress, and `last` and `next` may not. */
export type Direction = 'back' | 'ahead' | 'last' | 'next' | 'nearest';

/** The day, week, month or year that holds a time, or the one so many later. Weeks begin on Monday. */
export function unitAt(time: Wall, unit: TimeUnit, later = 0): Days {
  const date = new Date(time);
  const day = Math.floor(time / DAY) * DAY;
  const monday = day + (7 * later - ((date.getUTCDay() + 6) % 7)) * DAY;
  if (unit === 'hour') return unitAt(time + (later * DAY) / 24, 'day');
  if (unit === 'day') return daysFrom(day + later * DAY, 1);
  if (unit === 'week') return daysFrom(monday, 7);
  if (unit === 'weekend') return daysFrom(monday + 5 * DAY, 2);
  return unit === 'month'
    ? monthsFrom(date.getUTCFullYear(), date.getUTCMonth() + later, 1)
    : monthsFrom(yearOf(time) + later, 0, 12);
}

export function daysFrom(from: Wall, count: number): Days {
  return { from, until: from + count * DAY };
}

export function monthsFrom(year: number, month: number, count: number): Days {
  return { from: Date.UTC(year, month), until: Date.UTC(year, month + count) };
}

export function yearOf(time: Wall): number {
  return new Date(time).getUTCFullYear();
}

export function turnOf(cycle: Cycle, now: Wall, direction: Direction): Days {
  const turns = [-2, -1, 0, 1, 2].map((later) => cycle(now, later));
  const distance = ({ from, until }: Days): number => Math.max(from - now, now - until, 0);
  const meant = {
    back: () => turns.findLast(({ from }) => from <= now),
    last: () => turns.findLast(({ until }) => until <= now),
    ahead: () => turns.find(({ until }) => until > now),
    next: () => turns.find(({ from }) => from > now),
    nearest: () => turns.toSorted((a, b) => distance(a) - distance(b))[0],
  };
  return meant[direction]() ?? cycle(now, 0);
}
