import { expect, it, vi } from 'vitest';
import { DAY, MINUTE } from '../../src/platform/time.js';
import { agentOf, times, turnsOf } from '../support/layers.js';
import { holdNext, startService } from '../support/service.js';

const TOPICS = [
  'router',
  'invoice',
  'parcel',
  'voucher',
  'modem',
  'antenna',
  'warranty',
  'cable',
  'battery',
  'keyboard',
  'monitor',
  'printer',
];
const say = (service, texts: string[], rest = {}) =>
  service.post('/memories', { sessionId: 'chat', messages: turnsOf(texts), ...rest });
const read = (service, query = '') => service.ok('GET', `/sessions/chat?userId=anna${query}`);
const textsOf = ({ messages }) => messages.map(({ text }) => text);

it('the last messages come from the cache, and after a restart or with the cache down from the ledger', async () => {
  const service = await startService();
  for (const text of ['The router blinks', 'It is the red light']) await say(service, [text]);
  const list = vi.spyOn(service.stores.ledger.records, 'list');
  const cached = await read(service);
  expect([textsOf(cached), list.mock.calls.length]).toEqual([
    ['The router blinks', 'It is the red light'],
    0,
  ]);

  service.down.add('cache');
  await say(service, ['And now the green one']);
  expect(await service.recall('thanks', { sessionId: 'chat' })).toMatchObject({
    session: { length: 3 },
    degraded: ['cache'],
  });
  await service.close();
  const restarted = await startService({ dataDir: service.dataDir });
  expect((await read(restarted)).messages.slice(0, 2)).toEqual(cached.messages);
});

it('a cached window shows what another replica wrote, deleted or learnt, and nothing that has expired', async () => {
  const service = await startService();
  const replica = await startService({ dataDir: service.dataDir, time: service.time });
  const { memories } = await say(service, ['the first, by zorvanna', 'the second']);
  await read(service);
  await say(replica, ['a brief one'], { ttlSeconds: 5 });
  await replica.remove(`/memories/${memories[1].id}`);
  await replica.mask('Hello', { knownValues: ['zorvanna'] });
  expect(textsOf(await read(service))).toEqual(['the first, by [PERSON_1]', 'a brief one']);
  service.pass(5000);
  expect(textsOf(await read(service))).toEqual(['the first, by [PERSON_1]']);
});

it("a window is each agent's own, and revealing does not leave values in it", async () => {
  const service = await startService();
  const [alpha, beta] = [await agentOf(service, 'alpha'), await agentOf(service, 'beta')];
  await say(alpha, ['Write to me@example.org']);
  await say(
    alpha,
    times(12, (i) => `A private ${TOPICS[i]}`),
    { private: true },
  );
  await read(alpha);
  expect([textsOf(await read(beta, '&reveal=true')), await read(beta)]).toMatchObject([
    ['Write to me@example.org'],
    { messages: [{ text: 'Write to [EMAIL_1]' }], summary: 'user: Write to [EMAIL_1]' },
  ]);
  expect(await beta.list('/sessions')).toMatchObject([{ messageCount: 1 }]);
});

it('lists sessions, the last written first, a page at a time', async () => {
  const service = await startService();
  for (const sessionId of ['a/b?c', 'чат', 'a/b?c', 'x'.repeat(256)]) {
    await say(service, ['Some words'], { sessionId });
    service.pass(MINUTE);
  }
  const first = await service.ok('GET', '/sessions?userId=anna&limit=2');
  const all = [...first.items, ...(await service.list('/sessions', { cursor: first.nextCursor }))];
  expect(all).toMatchObject([
    { id: 'x'.repeat(256) },
    {
      id: 'a/b?c',
      status: 'open',
      messageCount: 2,
      firstAt: '2026-06-15T12:00:00.000Z',
      lastAt: '2026-06-15T12:02:00.000Z',
    },
    { id: 'чат' },
  ]);
  for (const { id } of all)
    expect((await service.ok('GET', `/sessions/${encodeURIComponent(id)}?userId=anna`)).id).toBe(id);
  expect([
    (await service.call('GET', '/sessions/none?userId=anna')).status,
    await service.list('/sessions', { userId: 'ben' }),
  ]).toEqual([404, []]);
});

it('a long session keeps a short summary of what has left the window, which is no memory of its own', async () => {
  const service = await startService();
  await say(service, ['The lightning strike burnt the basement fuse box and the alarm panel']);
  await say(service, ['I live in Lyon']);
  for (let i = 0; i < 8; i++) await say(service, [`And the ${TOPICS[i]}`]);
  expect((await read(service)).summary).toBeNull();
  for (let i = 0; i < 30; i++) await say(service, [`And the ${TOPICS[i % 12]}`]);

  const { summary, messages } = await read(service);
  expect([
    summary.split('\n').length,
    summary.includes('lightning'),
    summary.includes('Lyon'),
    messages.length,
  ]).toEqual([8, true, false, 10]);
  const recalled = await service.recall('ok', { sessionId: 'chat' });
  expect([recalled.sessionSummary, recalled.context]).toEqual([
    summary,
    expect.stringMatching(/Earlier in this session:\n- "user: The lightning/),
  ]);
  expect(await service.list('/memories')).toHaveLength(40);
});

it.each(['deleted', 'expired'])(
  'a summary goes with a %s source, and is made again without it',
  async (fate) => {
    const service = await startService();
    const { memories } = await say(service, ['The lightning strike burnt the fuse box'], { ttlSeconds: 60 });
    await say(
      service,
      TOPICS.map((topic) => `And the ${topic}`),
    );
    expect((await read(service)).summary).toContain('lightning');
    if (fate === 'deleted') await service.remove(`/memories/${memories[0].id}`);
    else service.pass(MINUTE);
    expect((await read(service)).summary).toBeNull();
    await say(service, ['And one more']);
    expect((await read(service)).summary).toMatch(/^user: And the router/);
  },
);

it('an ended session leaves working memory and stays remembered, until a new message opens it again', async () => {
  const service = await startService();
  await say(service, ['The router blinks red'], {
    messages: [{ role: 'user', content: 'The router blinks red', sourceId: 'm-1' }],
  });
  const ended = await service.post('/sessions/chat/end', {});
  expect(ended).toEqual({
    id: 'chat',
    status: 'ended',
    endedAt: '2026-06-15T12:00:00.000Z',
    summary: 'user: The router blinks red',
  });
  service.pass(DAY);
  await say(service, [], { messages: [{ role: 'user', content: 'The router blinks red', sourceId: 'm-1' }] });
  expect([await service.post('/sessions/chat/end', {}), await service.list('/sessions')]).toMatchObject([
    ended,
    [{ status: 'ended' }],
  ]);
  expect(await service.recall('router', { sessionId: 'chat' })).toMatchObject({
    session: [],
    memories: { length: 1 },
  });

  await say(service, ['It is back']);
  expect([(await read(service)).status, (await service.list('/sessions'))[0].status]).toEqual([
    'open',
    'open',
  ]);
  expect((await service.call('POST', '/sessions/none/end', { userId: 'anna' })).status).toBe(404);
});

it('the replica that loses the race for an Idempotency-Key does not cache a window without the message', async () => {
  const one = await startService();
  const other = await startService({ dataDir: one.dataDir, time: one.time });
  await one.remember('The first message', { sessionId: 'chat' });
  const body = { userId: 'anna', sessionId: 'chat', text: 'The second message' };
  const send = (replica) => replica.call('POST', '/memories', body, { 'idempotency-key': 'once' });
  const held = holdNext(other, 'ledger.commit');
  const losing = send(other);
  await held.reached;
  await send(one);
  held.release();
  expect((await losing).status).toBe(201);
  expect((await other.ok('GET', '/sessions/chat?userId=anna')).messages).toHaveLength(2);
});
