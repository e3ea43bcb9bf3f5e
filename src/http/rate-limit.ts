import { LRUCache } from 'lru-cache';
import { WrongCredential } from '../auth/wrong-credential.js';
import type { Credential } from '../domain/access.js';
import { MemveilError } from '../platform/errors.js';
import { MINUTE, SECOND, type Clock } from '../platform/time.js';

const MOST_NAMES = 50_000;

/** With a rate of 0 it lets everything through. */
export function rateLimiter(perSecond: number, clock: Clock): (credential: string) => void {
  const take = tokenBuckets(perSecond, SECOND, clock);
  return (credential) => {
    if (!take(credential))
      throw new MemveilError('rate_limited', `A key may make ${perSecond} requests a second.`);
  };
}

export type LimitSignIn = (address: string, signIn: () => Promise<Credential>) => Promise<Credential>;

/**
 * Limits the wrong credentials from each address. Right ones still pass, so that nobody is locked out by a neighbour
 * behind the same proxy. The exception is one that could be guessed, from an address that has not had it before.
 */
export function signInLimiter(perMinute: number, clock: Clock): LimitSignIn {
  const take = tokenBuckets(perMinute, MINUTE, clock);
  const trusted = new LRUCache<string, true>({ max: MOST_NAMES });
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

/** A bucket for each name, which holds `size` tokens and fills in one `period`. Gives false when it is empty. */
function tokenBuckets(size: number, period: number, clock: Clock): (name: string) => boolean {
  if (size === 0) return () => true;
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: MOST_NAMES });

  return (name) => {
    const now = clock();
    const bucket = buckets.get(name) ?? { tokens: size, at: now };
    const tokens = Math.min(size, bucket.tokens + (Math.max(0, now - bucket.at) * size) / period);
    if (tokens >= 1) buckets.set(name, { tokens: tokens - 1, at: now });
    return tokens >= 1;
  };
}
