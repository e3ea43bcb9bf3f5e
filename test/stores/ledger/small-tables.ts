import { expect, it } from 'vitest';
import type { Ledger } from '../../../src/stores/ledger/port.js';
import { blind } from '../adapters.js';
import { event, request, spaceIn } from './fixtures.js';

export function smallTablesSuite(open: () => Promise<Ledger>) {
  it('gives an idempotency key to one commit, across spaces, until it expires', async () => {
    const ledger = await open();
    const [anna, ben] = [await spaceIn(ledger), await spaceIn(ledger, 'ben')];
    expect([await anna.commit({ request: request() }), await ben.commit({ request: request() })]).toEqual([
      true,
      false,
    ]);
    expect([
      await ledger.requests.find(blind('key'), 99),
      await ledger.requests.find(blind('key'), 100),
    ]).toEqual([request(), null]);
    expect(await ben.commit({ request: request({ at: 100, expiresAt: 200 }) })).toBe(true);
    await ledger.requests.removeExpired(200);
    expect(await ledger.requests.find(blind('key'), 0)).toBeNull();
  });

  it('gives a lease to one holder until it is released or has run out', async () => {
    const { leases } = await open();
    const taken = await Promise.all(['a', 'b'].map((holder) => leases.take('work', holder, 0, 100)));
    const [winner, loser] = taken[0] ? ['a', 'b'] : ['b', 'a'];
    expect(taken.filter(Boolean)).toHaveLength(1);
    await leases.release('work', loser);
    expect([await leases.take('work', loser, 99, 200), await leases.take('work', winner, 99, 150)]).toEqual([
      false,
      true,
    ]);
    expect(await leases.take('work', loser, 150, 300)).toBe(true);
    await leases.release('work', loser);
    expect(await leases.take('work', winner, 151, 300)).toBe(true);
  });

  it('keeps API keys and small state', async () => {
    const { apiKeys, state } = await open();
    const key = {
      id: 'k',
      hash: 'h',
      tenant: 'acme',
      agent: 'a',
      scopes: ['erase'] as const,
      teams: { desk: 'read' as const },
      layers: ['facts' as const],
      user: blind('u'),
      root: false,
      expiresAt: 9,
      lastUsedAt: null,
      createdAt: 1,
    };
    await apiKeys.add(key, event);
    expect([await apiKeys.byHash('h'), await apiKeys.list('acme'), await apiKeys.list('other')]).toEqual([
      key,
      [key],
      [],
    ]);
    await apiKeys.remove('k', { audit: event });
    expect(await apiKeys.get('k')).toBeNull();

    expect([await state.claim('name', 'first'), await state.claim('name', 'second')]).toEqual([
      'first',
      'first',
    ]);
    await state.set('name', null);
    expect(await state.get('name')).toBeNull();
  });
}
