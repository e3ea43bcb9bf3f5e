import { expect, it } from 'vitest';
import { rateLimiter } from '../../src/models/rate-limiter.js';

it('lets no more requests through in any minute than the quota, and keeps no query waiting', async () => {
  let now = 0;
  const pace = rateLimiter(
    60,
    () => now,
    async (ms) => (now += ms),
  );
  const sent: number[] = [];
  for (let i = 0; i < 400; i++) {
    const [purpose, asked] = [i % 40 < 20 ? 'passage' : 'query', now] as const;
    await pace(1, purpose, new AbortController().signal).then(
      () => sent.push(now),
      (error) => expect([purpose, error.code]).toEqual(['query', 'unavailable']),
    );
    if (purpose === 'query') expect(now).toBe(asked);
  }
  const inMinute = sent.map((from) => sent.filter((at) => at >= from && at < from + 60_000).length);
  expect(Math.max(...inMinute)).toSatisfy((most: number) => most > 50 && most <= 60);
});
