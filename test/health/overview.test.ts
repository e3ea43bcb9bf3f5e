import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { startService } from '../support/service.js';

it("counts the tenant's own records, expiries and recalls by day, and nothing that is gone", async () => {
  const service = await startService();
  const other = await service.withKey({ tenant: 'acme', scopes: ['memory:read', 'memory:write'] });
  await other.remember('Some words');
  await other.recall('words');
  await service.remember('Gone by tomorrow', { ttlSeconds: 60 });
  await service.remember('Gone in three days', { ttlSeconds: 3 * 86_400 });
  await service.remember('Erased', { userId: 'ben' });
  await service.post('/erasures', { userId: 'ben' });
  await service.state({ predicate: 'plan', value: 'Gold' });
  await service.history('days');
  service.pass(DAY);
  await service.recall('Which plan am I on?');
  await service.recall('Which plan am I on?');

  const { users, records, expiring, recalls } = await service.ok('GET', '/overview');
  expect([users, records, expiring.filter(({ count }) => count > 0), recalls.slice(-2)]).toEqual([
    1,
    [
      { kind: 'fact', count: 1 },
      { kind: 'message', count: 1 },
    ],
    [{ day: '2026-06-18', count: 1 }],
    [
      { day: '2026-06-15', routes: { factual_recall: 0, historical_context: 1, none: 0 } },
      { day: '2026-06-16', routes: { factual_recall: 2, historical_context: 0, none: 0 } },
    ],
  ]);
});

it('is refused to a key that is bound to one user', async () => {
  const bound = await (await startService()).withKey({ scopes: ['audit:read'], userId: 'anna' });
  expect((await bound.call('GET', '/overview')).status).toBe(403);
});
