import { LRUCache } from 'lru-cache';
import { WrongCredential } from '../auth/wrong-credential.js';
import type { Credential } from '../domain/access.js';
import { MemveilError } from '../platform/errors.js';
import { MINUTE, SECOND, type Clock } from '../platform/time.js';

const MAX_TRACKED = 50_000;

/** Limits the requests of each credential. A rate of 0 means no limit. */
export function rateLimiter(perSecond: number, clock: Clock): (credential: string) => void {
  const take = tokenBuckets(perSecond, SECOND, clock);
  return (credential) => {
    if (!take(credential))
      throw new MemveilError('rate_limited', `A key may make ${perSecond} requests a second.`);
  };
}

export type LimitSignIn = (address: string, signIn: () => Promise<Credential>) => Promise<Credential>;

/**
 * Limits the failed sign-ins from each address. Valid credentials still pass, so that a neighbour behind the same
 * proxy locks nobody out. The exception is a guessable credential: its first use from an address counts as a
 * failure.
 */
export function signInLimiter(perMinute: number, clock: Clock): LimitSignIn {
  const take = tokenBuckets(perMinute, MINUTE, clock);
  const trusted = new LRUCache<string, true>({ max: MAX_TRACKED });
  function count(address: string): void {
    if (!take(address))
      throw new MemveilError('rate_limited', `An address may send ${perMinute} wrong credentials a minute.`);
  }

  return async (address, signIn) => {
    const credential = await signIn().catch((error: unknown) => {
      if (error instanceof WrongCredential) count(address);
      throw error;
    });
    if (credential.guessable && !trusted.get(address)) {
      count(address);
      trusted.set(address, true);
    }
    return credential;
  };
}

/**
 * A token bucket for each name, which refills to `size` in one `period`. The function returns false when the
 * bucket is empty.
 */
function tokenBuckets(size: number, period: number, clock: Clock): (name: string) => boolean {
  if (size === 0) return () => true;
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: MAX_TRACKED });

  return (name) => {
    const now = clock();
    const bucket = buckets.get(name) ?? { tokens: size, at: now };
    const tokens = Math.min(size, bucket.tokens + (Math.max(0, now - bucket.at) * size) / period);
    if (tokens >= 1) buckets.set(name, { tokens: tokens - 1, at: now });
    return tokens >= 1;
  };
}
