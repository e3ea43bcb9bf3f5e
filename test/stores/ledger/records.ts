import { expect, it } from 'vitest';
import { idsOf } from '../../../src/platform/lists.js';
import { leaseFor } from '../../../src/stores/ledger/jobs.js';
import type { Ledger } from '../../../src/stores/ledger/port.js';
import { blind, newSpace, sealed } from '../adapters.js';
import { event, spaceIn } from './fixtures.js';

export function recordsSuite(open: () => Promise<Ledger>) {
  it('gives a user one space, and none while suppressed', async () => {
    const ledger = await open();
    const user = { tenant: 'acme', lookup: blind('anna') };
    await ledger.suppressions.suppress({ ...user, lifted: false, order: 2 });
    await ledger.suppressions.suppress({ ...user, lifted: true, order: 1 });
    expect(await ledger.spaces.create(newSpace(), user)).toBe(false);
    expect(await ledger.spaces.anyIn('acme')).toBe(false);
    await ledger.suppressions.suppress({ ...user, lifted: true, order: 3 });
    await ledger.suppressions.removeExpired(100);
    await ledger.suppressions.suppress({ ...user, lifted: false, order: 2 });
    const created = await Promise.all([1, 2, 3].map(() => ledger.spaces.create(newSpace(), user)));
    expect(created.filter(Boolean)).toHaveLength(1);
    expect(await ledger.spaces.find({ ...user, tenant: 'other' })).toBeNull();
  });

  it('reads a record back whole, and only in its space', async () => {
    const ledger = await open();
    const [anna, ben] = [await spaceIn(ledger), await spaceIn(ledger, 'ben')];
    const sources = [{ id: 'source', at: 1, labels: [blind('l')], expiresAt: null }];
    const fact = anna.fact(
      { validUntil: 4_000_000_000_000 },
      { sources, labels: [blind('l')], private: true, valueIds: ['v'], expiresAt: 9 },
    );
    await anna.commit({ put: [fact] });
    expect(await ledger.records.get(anna.id, [fact.id, fact.id])).toEqual([{ ...fact, seq: 1, version: 1 }]);
    expect(idsOf(await ledger.records.derivedFrom(anna.id, ['source', 'v']))).toEqual([fact.id]);
    expect(idsOf(await ledger.records.factsAbout(anna.id, blind('s')))).toEqual([fact.id]);
    expect(await ledger.records.get(ben.id, [fact.id])).toEqual([]);
    expect(await ledger.records.derivedFrom(ben.id, ['source'])).toEqual([]);
    expect(await ledger.records.factsAbout(ben.id, blind('s'))).toEqual([]);
  });

  it('lets one of several commits from the same version through', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    const outcomes = await Promise.all(
      [1, 2, 3].map(() =>
        ledger.commit({ id: anna.id, version: 0 }, { put: [anna.record()], audit: [event] }),
      ),
    );
    expect(outcomes.filter(Boolean)).toHaveLength(1);
    expect(await ledger.records.changedSince(anna.id, 0, 10)).toHaveLength(1);
    expect(await ledger.audit.list('acme', { limit: 10 })).toHaveLength(1);
  });

  it('stores nothing of a change in which two records have one source key', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    const twins = [1, 2].map(() => anna.record({ sourceKey: blind('m-1') }));
    await expect(anna.commit({ put: twins })).rejects.toThrow(/unique/i);
    expect(await ledger.spaces.get(anna.id)).toMatchObject({ version: 0 });
    expect(await ledger.records.bySourceKey(anna.id, [blind('m-1')])).toEqual([]);
  });

  it('never changes the owner or the place of a record', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    const record = anna.record();
    await anna.commit({ put: [record] });
    await anna.commit({ put: [{ ...record, owner: (await spaceIn(ledger, 'ben')).id, deletedAt: 7 }] });
    expect(await ledger.records.changedSince(anna.id, 2, 10)).toMatchObject([
      { owner: anna.id, seq: 1, deletedAt: 7 },
    ]);
  });

  it('lists live records by kind, label, session, time and validity, a page at a time', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    const [a, b, c] = [
      anna.record({ labels: [blind('x')] }),
      anna.record({ session: blind('s'), at: 8 }),
      anna.record(),
    ];
    const [old, current] = [anna.fact({ validUntil: 50 }), anna.fact({ validFrom: 50 })];
    await anna.commit({
      put: [a, anna.record({ expiresAt: 100 }), b, anna.record({ deletedAt: 1 }), c, old, current],
    });
    const list = async (rest = {}) =>
      idsOf(
        await ledger.records.list(anna.id, {
          kinds: ['message'],
          labels: [],
          liveAt: 100,
          limit: 10,
          ...rest,
        }),
      );
    expect(await list()).toEqual(idsOf([a, b, c]));
    expect(await list({ cursor: 1, limit: 1 })).toEqual([b.id]);
    expect(await list({ newestFirst: true, cursor: 5 })).toEqual(idsOf([b, a]));
    expect(await list({ labels: [blind('x')] })).toEqual([a.id]);
    expect(await list({ session: blind('s') })).toEqual([b.id]);
    expect([await list({ after: 8 }), await list({ before: 8 })]).toEqual([[b.id], idsOf([a, c])]);
    expect(await list({ kinds: ['fact'], validAt: 50 })).toEqual([current.id]);
  });

  it('names what is due, and leaves a tombstone of what is purged', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    const [expired, deleted] = [anna.record({ expiresAt: 100 }), anna.record({ deletedAt: 50 })];
    await anna.commit({
      put: [expired, deleted, anna.record({ expiresAt: 101 })],
      index: leaseFor(anna.id, [expired], 0),
    });
    expect(idsOf(await ledger.records.due(100, 10, []))).toEqual([deleted.id, expired.id]);
    expect(await ledger.records.due(100, 10, [anna.id])).toEqual([]);

    await anna.commit({ purge: { records: [expired], recheckAt: 200 } });
    expect(await ledger.records.get(anna.id, [expired.id])).toEqual([]);
    expect(await ledger.outbox.size('vector')).toBe(0);
    expect(await ledger.tombstones.since(anna.id, 4)).toEqual([expired.id]);
    expect(await ledger.tombstones.due(199, 10, [])).toEqual([]);
    expect(await ledger.tombstones.due(200, 10, [])).toEqual([
      { space: anna.id, id: expired.id, vectorIds: expired.vectorIds },
    ]);
    await ledger.tombstones.remove(anna.id, [expired.id]);
    expect(await ledger.tombstones.since(anna.id, 0)).toEqual([]);
  });

  it('tracks what uses and holds a vault entry, and keeps the token of a dropped one', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    const [entry, record] = [
      { id: 'v', token: sealed(), value: sealed() },
      anna.record({ valueIds: ['v'], expiresAt: 50 }),
    ];
    await anna.commit({ put: [record], addValues: [entry], keepValues: { ids: ['v'], until: 80 } });
    const { vaultVersion } = await ledger.spaces.get(anna.id);
    expect(await ledger.values.uses(anna.id, ['v'])).toEqual([{ id: 'v', keptUntil: 80, used: true }]);
    expect(await ledger.values.uses(anna.id, ['v'], { liveAt: 50 })).toMatchObject([{ used: false }]);
    expect(await ledger.values.uses(anna.id, ['v'], { except: [record.id] })).toMatchObject([
      { used: false },
    ]);
    expect([await ledger.values.due(79, 10, []), await ledger.values.due(80, 10, [])]).toEqual([
      [],
      [{ space: anna.id, id: 'v' }],
    ]);

    await anna.commit({ dropValues: ['v'] });
    expect(await ledger.values.changedSince(anna.id, vaultVersion)).toMatchObject([
      { ...entry, value: null },
    ]);
    expect(await ledger.values.uses(anna.id, ['v'])).toEqual([]);
  });

  it('takes an id with a NUL for one that nothing has', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    expect([await ledger.records.get(anna.id, ['a\0']), await ledger.apiKeys.get('\0')]).toEqual([[], null]);
  });
}
