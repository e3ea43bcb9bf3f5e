/** A request to forget that is refused must not be carried out later, on what was written meanwhile. */
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it, onTestFinished } from 'vitest';
import { DAY, MINUTE } from '../../src/platform/time.js';
import { outage, startService } from '../support/service.js';
import { isEmbedded } from '../support/stack.js';

const SAID = { text: 'I live in Lyon', sessionId: 'chat', sourceId: 'first' };

const REQUESTS = {
  'an erasure': (service, userId) => service.call('POST', '/erasures', { userId, suppress: false }),
  'a suppression': (service, userId) => service.call('POST', '/erasures', { userId, suppress: true }),
  'a deletion': (service, userId) => service.call('POST', '/deletions', { userId, sessionId: 'chat' }),
  "a fact's deletion": (service, userId, fact) => service.call('DELETE', `/facts/${fact}?userId=${userId}`),
};

const say = (service, userId: string, rest = {}) => {
  const { text: content, sessionId, sourceId } = { ...SAID, ...rest };
  return service.call('POST', '/memories', {
    userId,
    sessionId,
    messages: [{ role: 'user', content, sourceId }],
  });
};

async function restarted(service) {
  await service.close();
  service.pass(2 * MINUTE);
  const next = await startService({ dataDir: service.dataDir, time: service.time });
  await next.sweep();
  return next;
}

const journalOf = async ({ stores }) => (await stores.keys.journal.after(0, 100)).map(({ kind }) => kind);

it.runIf(isEmbedded)(
  'while another process has locked the ledger, they are refused, and reads go on',
  async () => {
    const service = await startService();
    const facts = new Map<string, string>();
    for (const userId of Object.keys(REQUESTS))
      facts.set(userId, (await say(service, userId)).body.facts[0].id);
    const other = new Database(join(service.dataDir, 'ledger.db'));
    onTestFinished(() => void other.close());

    other.exec('begin immediate');
    let isAnswered = false;
    const refusals = Promise.all(
      Object.entries(REQUESTS).map(([userId, send]) => send(service, userId, facts.get(userId))),
    ).finally(() => (isAnswered = true));
    expect([(await service.list('/memories', { userId: 'an erasure' })).length, isAnswered]).toEqual([
      1,
      false,
    ]);
    for (const { status, body } of await refusals)
      expect([status, body.detail]).toEqual([503, expect.stringMatching(/^ledger.db is busy.*Try again/)]);
    other.exec('rollback');

    for (const userId of facts.keys())
      expect((await say(service, userId, { sourceId: 'second' })).status).toBe(201);
    const next = await restarted(service);
    for (const userId of facts.keys())
      expect([
        (await next.list('/memories', { userId })).length,
        (await next.list('/facts', { userId })).length,
      ]).toEqual([2, 1]);
    expect(await journalOf(next)).toEqual([]);
  },
);

it.each(Object.keys(REQUESTS))(
  'wherever %s fails, a write that is acknowledged afterwards is kept',
  async (name) => {
    const service = await startService();
    const acknowledged = new Map<string, string[]>();
    for (let failing = 0, isRefused = true; isRefused; failing++) {
      const userId = `user-${failing}`;
      const { body } = await say(service, userId);
      let calls = 0;
      service.hooks.beforeCall = () => calls++ >= failing && Promise.reject(outage());
      isRefused = (await REQUESTS[name](service, userId, body.facts[0].id)).status === 503;
      service.hooks.beforeCall = undefined;
      service.pass(1);
      const after = await say(service, userId, { sourceId: 'second' });
      if (after.status === 201) acknowledged.set(userId, [after.body.memories[0].id, after.body.facts[0].id]);
    }

    const next = await restarted(service);
    expect(acknowledged.size).toBeGreaterThan(1);
    for (const [userId, ids] of acknowledged) {
      const kept = [
        ...(await next.list('/memories', { userId })),
        ...(await next.list('/facts', { userId })),
      ];
      expect(
        kept.map(({ id }) => id),
        userId,
      ).toEqual(expect.arrayContaining(ids));
    }
  },
);

it('while the key store is down, nothing is changed', async () => {
  const service = await startService();
  const { body } = await say(service, 'anna');
  service.down.add('keys');
  for (const send of Object.values(REQUESTS))
    expect((await send(service, 'anna', body.facts[0].id)).status).toBe(503);
  service.down.clear();
  expect([(await say(service, 'anna')).status, (await service.list('/facts')).length]).toEqual([201, 1]);
});

it('an erasure that is fenced and not journaled says so, and is journaled before its key is destroyed', async () => {
  const service = await startService();
  await say(service, 'anna');
  service.hooks.beforeCall = (call) => call === 'keys.journal.append' && Promise.reject(outage());
  expect((await service.call('POST', '/erasures', { userId: 'anna' })).body).toMatchObject({
    status: 503,
    detail: expect.stringContaining('has taken effect, but is not in the journal yet'),
  });
  service.hooks.beforeCall = undefined;
  expect((await say(service, 'anna')).body.code).toBe('erasure_in_progress');
  await service.post('/erasures', {});
  expect(await journalOf(service)).toEqual(['erasure', 'destruction']);
});

it('a summary that is replaced reaches the journal, though the process dies just after the commit', async () => {
  const service = await startService();
  for (const text of [
    'The router was restarted twice on Monday',
    'The boiler needs a new valve before winter',
  ]) {
    await service.remember(text, { sessionId: 'chat', retention: 'transient' });
    service.pass(5 * DAY);
  }
  await service.sweep();
  const [{ id }] = await service.list('/memories', { kind: 'summary' });
  service.pass(5 * DAY);
  service.hooks.beforeCall = (call) => call === 'keys.journal.append' && Promise.reject(outage());
  await service.sweep();
  service.hooks.beforeCall = undefined;
  expect(await (await restarted(service)).stores.keys.journal.after(0, 100)).toMatchObject([
    { kind: 'deletion', ids: [id] },
  ]);
});

it('deletions that run together are each journaled once', async () => {
  const service = await startService();
  const messages = Array.from({ length: 10 }, (_, i) => ({ role: 'user', content: `Parcel ${i} is late` }));
  const { memories } = await service.post('/memories', { messages });
  await Promise.all(memories.map(({ id }) => service.remove(`/memories/${id}`)));
  expect(await journalOf(service)).toEqual(messages.map(() => 'deletion'));
});

it('a suppression stands over a lifting from before it that the ledger learns of later', async () => {
  const service = await startService();
  const user = await service.services.tenants.user('default', 'anna');
  const lost = await startService({ time: service.time });
  await lost.post('/erasures', { suppress: true });
  await lost.remove('/suppressions');
  const lifting = (await lost.stores.keys.journal.after(0, 100)).findLast(({ lifted }) => lifted);

  service.pass(MINUTE);
  await service.post('/erasures', { suppress: true });
  await service.stores.ledger.suppressions.suppress({ ...lifting, ...user });
  expect((await say(service, 'anna')).body.code).toBe('user_suppressed');
});

it("a tenant's erasure that is refused leaves what is written afterwards", async () => {
  const service = await startService();
  await say(service, 'anna');
  service.hooks.beforeCall = (call) => call === 'ledger.erasures.begin' && Promise.reject(outage());
  expect((await service.call('POST', '/erasures/tenant', { tenant: 'default' })).status).toBe(503);
  service.hooks.beforeCall = undefined;
  expect((await say(service, 'anna', { sourceId: 'second' })).status).toBe(201);
  expect(await (await restarted(service)).list('/memories')).toHaveLength(2);
});

it.each([
  ['a hold whose lifting', '/holds', { userId: 'anna' }, 'ledger.holds.lift'],
  ['a key whose revocation', '/keys', { agent: 'app', scopes: ['erase'] }, 'ledger.apiKeys.remove'],
])('%s is refused still stands after a restart', async (_name, url, body, locked) => {
  const service = await startService();
  await say(service, 'anna');
  const { id } = await service.ok('POST', url, body);
  service.hooks.beforeCall = (call) => call === locked && Promise.reject(outage());
  expect((await service.call('DELETE', `${url}/${id}`)).status).toBe(503);
  service.hooks.beforeCall = undefined;
  expect((await (await restarted(service)).ok('GET', url)).items).toMatchObject([{ id }]);
});

it('a hold reaches the journal, though the process dies just after the commit', async () => {
  const service = await startService();
  await say(service, 'anna');
  service.hooks.beforeCall = (call) => call === 'keys.journal.append' && Promise.reject(outage());
  await service.call('POST', '/holds', { userId: 'anna' });
  service.hooks.beforeCall = undefined;
  expect(await journalOf(await restarted(service))).toEqual(['hold']);
});
