import { setTimeout as sleep } from 'node:timers/promises';
import { MemveilError } from '../platform/errors.js';
import { MINUTE, SECOND } from '../platform/time.js';
import type { Purpose } from './embedder.js';

/** A query never waits. It borrows from the quota up to this far ahead, and fails beyond that. */
const AHEAD = 10 * SECOND;

export type Pace = (requests: number, purpose: Purpose, signal: AbortSignal) => Promise<void>;

/** A rate limiter for requests to a remote embedder. With no quota, it delays nothing. */
export function pacer(
  perMinute: number | undefined,
  now = (): number => performance.now(),
  wait = (ms: number, signal: AbortSignal): Promise<unknown> => sleep(ms, null, { signal }),
): Pace {
  const gap = perMinute === undefined ? 0 : (MINUTE + AHEAD) / perMinute;
  let nextTurn = 0;
  return async (requests, purpose, signal) => {
    while (purpose === 'passage' && nextTurn > now()) await wait(nextTurn - now(), signal);
    if (nextTurn - now() > AHEAD)
      throw new MemveilError(
        'unavailable',
        'The embedder has had all of MEMVEIL_EMBEDDER_REQUESTS_PER_MINUTE.',
      );
    nextTurn = Math.max(nextTurn, now()) + requests * gap;
  };
}
