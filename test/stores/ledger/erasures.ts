import { expect, it } from 'vitest';
import { idsOf } from '../../../src/platform/lists.js';
import { leaseFor } from '../../../src/stores/ledger/jobs.js';
import type { Ledger } from '../../../src/stores/ledger/port.js';
import { blind, sealed } from '../adapters.js';
import { event, request, spaceIn } from './fixtures.js';

export function erasuresSuite(open: () => Promise<Ledger>) {
  it('counts open erasures, and those that a hold keeps apart', async () => {
    const ledger = await open();
    const [anna, ben] = [await spaceIn(ledger), await spaceIn(ledger, 'ben')];
    const none = { count: 0, since: null };
    expect(await ledger.erasures.backlog()).toEqual({ pending: none, held: none });
    await ledger.holds.place(
      { ...ben.user, id: 'hold', placedAt: 0, request: sealed() },
      { audit: event },
      {
        evenWithoutKey: false,
      },
    );
    await anna.erase('first');
    await ledger.erasures.begin(
      { id: 'all', tenant: 'acme', scope: 'tenant', space: null, requestedAt: 7, request: sealed() },
      { closeSessionsUntil: 100, audit: event },
    );
    expect(await ledger.erasures.backlog()).toEqual({
      pending: { count: 1, since: 1 },
      held: { count: 2, since: 7 },
    });
    await ledger.erasures.complete('first', 9, sealed(), event);
    await ledger.holds.lift('acme', 'hold', { audit: event });
    expect(await ledger.erasures.backlog()).toEqual({ pending: { count: 2, since: 7 }, held: none });
  });

  it('fences a space for one erasure, empties it, and then frees its user', async () => {
    const ledger = await open();
    const [anna, ben] = [await spaceIn(ledger), await spaceIn(ledger, 'ben')];
    const record = anna.record({ session: blind('chat'), valueIds: ['v'], expiresAt: 1 });
    await anna.commit({
      put: [record],
      addValues: [{ id: 'v', token: sealed(), value: sealed() }],
      index: leaseFor(anna.id, [record], 0),
      request: request(),
      session: blind('chat'),
    });
    await ben.commit({ put: [ben.record()] });

    expect([await anna.erase('first'), await anna.erase('second'), await anna.erase('first')]).toMatchObject([
      { id: 'first', space: anna.id, follows: null },
      { id: 'second', space: null, follows: anna.id },
      { id: 'first', space: anna.id },
    ]);
    expect(idsOf(await ledger.erasures.following(anna.id))).toEqual(['second']);
    expect([await anna.commit({ put: [anna.record()] }), await ledger.outbox.behind(null, 1e9)]).toEqual([
      false,
      [],
    ]);
    expect([await ledger.outbox.claim('vector', 1e9, 2e9, 10), await ledger.records.due(10, 10, [])]).toEqual(
      [[], []],
    );
    expect([
      await ledger.suppressions.closedAmong('acme', [blind('chat')], 99),
      await ledger.suppressions.closedAmong('acme', [blind('chat')], 100),
    ]).toEqual([[blind('chat')], []]);
    expect(await ledger.erasures.count(anna.id)).toEqual({ records: 1, values: 1, links: 3 });
    await ledger.erasures.noteFound('first', 'graph', 4);
    expect(await ledger.erasures.noteFound('first', 'graph', 0)).toEqual({ graph: 4 });

    await ledger.erasures.purge(anna.id, 500);
    await ledger.erasures.purge(anna.id, 500);
    expect(await ledger.erasures.count(anna.id)).toEqual({ records: 0, values: 0, links: 0 });
    expect(await ledger.erasures.vectorIds(anna.id)).toEqual(record.vectorIds);
    expect(await ledger.requests.find(blind('key'), 0)).toMatchObject({ fingerprint: null });
    expect(idsOf(await ledger.erasures.open('user', '', 10))).toEqual(['first', 'second']);

    await ledger.erasures.complete('second', 5, sealed(), event);
    const receipt = sealed();
    await ledger.erasures.complete('first', 9, receipt, event);
    await ledger.erasures.complete('first', 10, sealed(), event);
    expect(await ledger.erasures.get('first')).toMatchObject({ completedAt: 9, receipt });
    expect([await ledger.erasures.get('third'), await ledger.spaces.find(anna.user)]).toEqual([null, null]);
    expect(await ledger.erasures.count(ben.id)).toMatchObject({ records: 1 });
  });
}
