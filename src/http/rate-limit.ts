import { LRUCache } from 'lru-cache';
import { MemveilError } from '../domain/errors.js';
import { SECOND, type Clock } from '../domain/time.js';

/** A token bucket for each credential, one second deep. With a rate of 0 it lets everything through. */
export function rateLimiter(perSecond: number, clock: Clock): (credential: string) => void {
  if (perSecond === 0) return () => {};
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 50_000 });

  return (credential) => {
    const now = clock();
    const bucket = buckets.get(credential) ?? { tokens: perSecond, at: now };
    const tokens = Math.min(perSecond, bucket.tokens + (Math.max(0, now - bucket.at) * perSecond) / SECOND);
    if (tokens < 1) throw new MemveilError('rate_limited', `A key may make ${perSecond} requests a second.`);
    buckets.set(credential, { tokens: tokens - 1, at: now });
  };
}
