import { setTimeout as sleep } from 'node:timers/promises';
import { MemveilError } from '../platform/errors.js';
import { MINUTE, SECOND } from '../platform/time.js';
import type { Purpose } from './embedder.js';

/** A query never waits. It borrows from the quota up to this far ahead, and fails beyond that. */
const MAX_BORROW = 10 * SECOND;

export type RateLimiter = (requests: number, purpose: Purpose, signal: AbortSignal) => Promise<void>;

/** A rate limiter for requests to a remote embedder. With no quota, it delays nothing. */
export function rateLimiter(
  perMinute: number | undefined,
  now = (): number => performance.now(),
  wait = (ms: number, signal: AbortSignal): Promise<unknown> => sleep(ms, null, { signal }),
): RateLimiter {
  const gap = perMinute === undefined ? 0 : (MINUTE + MAX_BORROW) / perMinute;
  let nextSlot = 0;
  return async (requests, purpose, signal) => {
    while (purpose === 'passage' && nextSlot > now()) await wait(nextSlot - now(), signal);
    if (nextSlot - now() > MAX_BORROW)
      throw new MemveilError(
        'unavailable',
        'The embedder has reached the limit in MEMVEIL_EMBEDDER_REQUESTS_PER_MINUTE. Try again shortly.',
      );
    nextSlot = Math.max(nextSlot, now()) + requests * gap;
  };
}
