import { expect, it } from 'vitest';
import { idsOf } from '../../../src/platform/lists.js';
import { leaseFor } from '../../../src/stores/ledger/jobs.js';
import type { Ledger } from '../../../src/stores/ledger/port.js';
import { newSpace } from '../adapters.js';
import { spaceIn } from './fixtures.js';

export function outboxSuite(open: () => Promise<Ledger>) {
  it('leases each job to one holder at a time', async () => {
    const { outbox, ...ledger } = await open();
    const anna = await spaceIn({ outbox, ...ledger });
    const record = anna.record();
    const lease = { ...leaseFor(anna.id, [record], 0), leaseUntil: 100 };
    await anna.commit({ put: [record], index: lease });
    expect(await outbox.claim('vector', 99, 200, 10)).toEqual([]);
    expect([await outbox.leased(anna.id, 99), await outbox.behind(anna.id, 99)]).toEqual([[record.id], []]);
    expect([await outbox.leased(anna.id, 100), await outbox.behind(anna.id, 100)]).toEqual([[], ['vector']]);

    const claims = await Promise.all([1, 2].map(() => outbox.claim('vector', 100, 200, 10)));
    expect(claims.flat()).toEqual(lease.jobs);
    expect([
      await outbox.renew(idsOf(lease.jobs), 100, 300),
      await outbox.renew(idsOf(lease.jobs), 200, 300),
    ]).toEqual([false, true]);
    await outbox.release(idsOf(lease.jobs), 200, 150);
    expect(await outbox.leased(anna.id, 120)).toEqual([record.id]);
    await outbox.release(idsOf(lease.jobs), 300, 150);
    expect([
      await outbox.leased(anna.id, 120),
      await outbox.behind(null, 120),
      await outbox.behind(newSpace(), 120),
    ]).toEqual([[], ['vector'], []]);
    expect(await outbox.waiting(anna.id, [record.id])).toEqual(['vector']);
    await outbox.complete(idsOf(lease.jobs));
    expect(await outbox.behind(anna.id, 300)).toEqual([]);
  });

  it('refills the outbox with a job for each record that belongs in an index', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    await anna.commit({
      put: [
        anna.record(),
        anna.record({ vectorIds: [] }),
        anna.record({ deletedAt: 1 }),
        anna.fact(),
        anna.fact(),
      ],
    });
    const ben = await spaceIn(ledger, 'ben');
    await ben.commit({ put: [ben.record()] });
    await ben.erase();
    await ledger.outbox.refill('vector');
    const earlier = idsOf(await ledger.outbox.claim('vector', 0, 100, 10));
    expect([await ledger.outbox.claimed('vector', 99), await ledger.outbox.claimed('vector', 100)]).toEqual([
      earlier,
      [],
    ]);
    for (const index of ['vector', 'graph'] as const) await ledger.outbox.refill(index);
    await ledger.outbox.complete(earlier);
    expect([await ledger.outbox.size('vector'), await ledger.outbox.size('graph')]).toEqual([1, 2]);
  });

  it('counts the jobs that are left to the background, and dates them by their oldest record', async () => {
    const ledger = await open();
    const [anna, ben] = [await spaceIn(ledger), await spaceIn(ledger, 'ben')];
    const [older, newer, fenced] = [
      anna.record({ createdAt: 10 }),
      anna.record({ createdAt: 20 }),
      ben.record(),
    ];
    const lease = { ...leaseFor(anna.id, [older, newer], 0), leaseUntil: 100 };
    await anna.commit({ put: [older, newer], index: lease });
    await ben.commit({ put: [fenced], index: { ...leaseFor(ben.id, [fenced], 0), leaseUntil: 0 } });
    await ben.erase();
    expect(await ledger.outbox.backlog('vector', 99)).toEqual({ count: 0, since: null });
    await ledger.outbox.release([lease.jobs[1].id], 100, 500);
    expect([
      await ledger.outbox.backlog('vector', 99),
      await ledger.outbox.backlog('vector', 100),
      await ledger.outbox.backlog('graph', 100),
    ]).toEqual([
      { count: 1, since: 20 },
      { count: 2, since: 10 },
      { count: 0, since: null },
    ]);
  });

  it('gives claimers that come at once different jobs', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    await anna.commit({ put: Array.from({ length: 12 }, () => anna.record()) });
    await ledger.outbox.refill('vector');
    const claims = await Promise.all([1, 2, 3, 4].map(() => ledger.outbox.claim('vector', 0, 100, 3)));
    expect(new Set(idsOf(claims.flat())).size).toBe(12);
  });
}
