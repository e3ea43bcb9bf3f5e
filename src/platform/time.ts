/** Milliseconds since the epoch. Every time inside memveil is one; only the API speaks ISO 8601. */
export type Instant = number;

export type Clock = () => Instant;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function toIso(instant: Instant): string;
export function toIso(instant: Instant | null): string | null;
export function toIso(instant: Instant | null): string | null {
  return instant === null ? null : new Date(instant).toISOString();
}

export function fromIso(time: string | undefined): Instant | undefined {
  return time === undefined ? undefined : Date.parse(time);
}

/** The earlier of two ends, where null is "never". */
export function earlier(a: Instant | null, b: Instant | null): Instant | null {
  return a === null || b === null ? (a ?? b) : Math.min(a, b);
}

/** The later of two ends, where null is "never". */
export function later(a: Instant | null, b: Instant | null): Instant | null {
  return a === null || b === null ? null : Math.max(a, b);
}

export function hasPassed(end: Instant | null, now: Instant): boolean {
  return end !== null && end <= now;
}

/** A date that was given with no time is stored as midnight in UTC. It is the same date in every time zone. */
export function isWholeDay(instant: Instant): boolean {
  return instant % DAY === 0;
}

/** In UTC. */
export function startOfDay(instant: Instant): Instant {
  return Math.floor(instant / DAY) * DAY;
}
