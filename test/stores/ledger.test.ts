import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { CHAIN_START, linkAfter, type AuditEvent } from '../../src/domain/audit.js';
import type { LedgerRecord } from '../../src/domain/records.js';
import { leaseFor } from '../../src/stores/ledger/jobs.js';
import type { Change, Ledger } from '../../src/stores/ledger/port.js';
import { blind, conformance, newSpace, sealed } from './adapters.js';

const event: AuditEvent = {
  tenant: 'acme',
  at: 1,
  action: 'mask',
  agent: 'a',
  credential: 'c',
  space: null,
  ids: [],
  traceId: 't',
};
const idsOf = (items) => items.map(({ id }) => id);
const request = (rest = {}) => ({
  key: blind('key'),
  fingerprint: blind('body'),
  ids: ['x'],
  at: 0,
  expiresAt: 100,
  ...rest,
});

async function spaceIn(ledger: Ledger, name = 'anna') {
  const [id, user] = [newSpace(), { tenant: 'acme', lookup: blind(name) }];
  await ledger.spaces.create(id, user);
  const record = (rest = {}): LedgerRecord => ({
    id: randomUUID(),
    owner: id,
    kind: 'message',
    status: 'active',
    retention: 'episode',
    at: 5,
    createdAt: 6,
    expiresAt: null,
    explicitExpiry: false,
    deletedAt: null,
    private: false,
    session: null,
    agent: blind('agent'),
    labels: [],
    sourceKey: null,
    valueIds: [],
    vectorIds: [randomUUID()],
    sources: [],
    mergedInto: null,
    edge: null,
    body: sealed(),
    ...rest,
  });
  const fact = (edge = {}, rest = {}) =>
    record({
      kind: 'fact',
      vectorIds: [],
      edge: {
        subject: blind('s'),
        predicate: blind('p'),
        object: blind('o'),
        validFrom: 0,
        validUntil: null,
        ...edge,
      },
      ...rest,
    });
  const commit = async (change: Change) => ledger.commit(await ledger.spaces.get(id), change);
  const erase = (erasureId: string = randomUUID()) =>
    ledger.erasures.begin(
      {
        id: erasureId,
        tenant: 'acme',
        space: id,
        requestedAt: 1,
        scope: 'user',
        request: sealed(),
      },
      { barSessionsUntil: 100, audit: event },
    );
  return { id, user, record, fact, commit, erase };
}

conformance('ledger', (open) => {
  it('gives a user one space, and none while barred', async () => {
    const ledger = await open();
    const user = { tenant: 'acme', lookup: blind('anna') };
    await ledger.bars.suppress(user, { lifted: false, seq: 2 });
    await ledger.bars.suppress(user, { lifted: true, seq: 1 });
    expect(await ledger.spaces.create(newSpace(), user)).toBe(false);
    expect(await ledger.spaces.anyIn('acme')).toBe(false);
    await ledger.bars.suppress(user, { lifted: true, seq: 3 });
    await ledger.bars.removeExpired(100);
    await ledger.bars.suppress(user, { lifted: false, seq: 2 });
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
    expect(idsOf(await ledger.records.about(anna.id, blind('s')))).toEqual([fact.id]);
    expect(await ledger.records.get(ben.id, [fact.id])).toEqual([]);
    expect(await ledger.records.derivedFrom(ben.id, ['source'])).toEqual([]);
    expect(await ledger.records.about(ben.id, blind('s'))).toEqual([]);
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
    await anna.commit({ put: [record], addValues: [entry], holdValues: { ids: ['v'], until: 80 } });
    const { vaultVersion } = await ledger.spaces.get(anna.id);
    expect(await ledger.values.uses(anna.id, ['v'])).toEqual([{ id: 'v', heldUntil: 80, used: true }]);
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
    expect([await ledger.outbox.held('vector', 99), await ledger.outbox.held('vector', 100)]).toEqual([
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

  it('counts open erasures, and those that a hold keeps apart', async () => {
    const ledger = await open();
    const [anna, ben] = [await spaceIn(ledger), await spaceIn(ledger, 'ben')];
    const none = { count: 0, since: null };
    expect(await ledger.erasures.backlog()).toEqual({ pending: none, held: none });
    await ledger.holds.place({ ...ben.user, id: 'hold', placedAt: 0, request: sealed() }, event, {
      evenWithoutKey: false,
    });
    await anna.erase('first');
    await ledger.erasures.begin(
      { id: 'all', tenant: 'acme', scope: 'tenant', space: null, requestedAt: 7, request: sealed() },
      { barSessionsUntil: 100, audit: event },
    );
    expect(await ledger.erasures.backlog()).toEqual({
      pending: { count: 1, since: 1 },
      held: { count: 2, since: 7 },
    });
    await ledger.erasures.complete('first', 9, sealed(), event);
    await ledger.holds.lift('acme', 'hold', event);
    expect(await ledger.erasures.backlog()).toEqual({ pending: { count: 2, since: 7 }, held: none });
  });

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

    expect(idsOf([await anna.erase('first'), await anna.erase('second')])).toEqual(['first', 'first']);
    expect([await anna.commit({ put: [anna.record()] }), await ledger.outbox.behind(null, 1e9)]).toEqual([
      false,
      [],
    ]);
    expect([await ledger.outbox.claim('vector', 1e9, 2e9, 10), await ledger.records.due(10, 10, [])]).toEqual(
      [[], []],
    );
    expect([
      await ledger.bars.among('acme', [blind('chat')], 99),
      await ledger.bars.among('acme', [blind('chat')], 100),
    ]).toEqual([[blind('chat')], []]);
    expect(await ledger.erasures.count(anna.id)).toEqual({ records: 1, values: 1, links: 3 });
    await ledger.erasures.noteFound('first', 'graph', 4);
    expect(await ledger.erasures.noteFound('first', 'graph', 0)).toEqual({ graph: 4 });

    await ledger.erasures.purge(anna.id, 500);
    await ledger.erasures.purge(anna.id, 500);
    expect(await ledger.erasures.count(anna.id)).toEqual({ records: 0, values: 0, links: 0 });
    expect(await ledger.erasures.vectorIds(anna.id)).toEqual(record.vectorIds);
    expect(await ledger.requests.find(blind('key'), 0)).toMatchObject({ fingerprint: null });
    expect(idsOf(await ledger.erasures.open('user', '', 10))).toEqual(['first']);

    const receipt = sealed();
    await ledger.erasures.complete('first', 9, receipt, event);
    await ledger.erasures.complete('first', 10, sealed(), event);
    expect(await ledger.erasures.get('first')).toMatchObject({ completedAt: 9, receipt });
    expect([await ledger.erasures.get('second'), await ledger.spaces.find(anna.user)]).toEqual([null, null]);
    expect(await ledger.erasures.count(ben.id)).toMatchObject({ records: 1 });
  });

  it('chains audit entries for each tenant without gaps', async () => {
    const { audit } = await open();
    await Promise.all([
      audit.append([event, { ...event, tenant: 'other' }]),
      audit.append([event, { ...event, action: 'recall' }]),
    ]);
    expect((await audit.list('acme', { limit: 10 })).map(({ seq }) => seq)).toEqual([1, 2, 3]);
    expect(await audit.list('acme', { action: 'recall', limit: 10 })).toHaveLength(1);
    expect((await audit.chains()).map(({ tenant }) => tenant)).toEqual(['acme', 'other']);
  });

  it('keeps the chains whole when many commits and batches of two tenants come at once', async () => {
    const ledger = await open();
    const spaces = await Promise.all(['a', 'b', 'c', 'd', 'e', 'f'].map((name) => spaceIn(ledger, name)));
    const other = { ...event, tenant: 'other' };
    await Promise.all(
      spaces.flatMap((space, i) => [
        space.commit({ put: [space.record()], audit: [event] }),
        ledger.audit.append(i % 2 ? [event, other] : [other, event]),
      ]),
    );
    for (const [tenant, length] of [
      ['acme', 12],
      ['other', 6],
    ] as const) {
      const entries = await ledger.audit.list(tenant, { limit: 100 });
      expect(entries).toEqual(entries.map((entry, i) => linkAfter(entries[i - 1] ?? CHAIN_START, entry)));
      expect(await ledger.audit.chains(tenant)).toMatchObject([
        { head: { seq: length, hash: entries.at(-1).hash } },
      ]);
    }
  });

  it('gives claimers that come at once different jobs', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    await anna.commit({ put: Array.from({ length: 12 }, () => anna.record()) });
    await ledger.outbox.refill('vector');
    const claims = await Promise.all([1, 2, 3, 4].map(() => ledger.outbox.claim('vector', 0, 100, 3)));
    expect(new Set(idsOf(claims.flat())).size).toBe(12);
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

  it('takes an id with a NUL for one that nothing has', async () => {
    const ledger = await open();
    const anna = await spaceIn(ledger);
    expect([await ledger.records.get(anna.id, ['a\0']), await ledger.apiKeys.get('\0')]).toEqual([[], null]);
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
      createdAt: 1,
    };
    await apiKeys.add(key, event);
    expect([await apiKeys.byHash('h'), await apiKeys.list('acme'), await apiKeys.list('other')]).toEqual([
      key,
      [key],
      [],
    ]);
    await apiKeys.remove('k', event);
    expect(await apiKeys.get('k')).toBeNull();

    expect([await state.claim('name', 'first'), await state.claim('name', 'second')]).toEqual([
      'first',
      'first',
    ]);
    await state.set('name', null);
    expect(await state.get('name')).toBeNull();
  });
});
