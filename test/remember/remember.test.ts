import { describe, expect, it, vi } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { START, startService } from '../support/service.js';

const message = (content: string, rest = {}) => ({ role: 'user', content, ...rest });

it('stores a message masked, and answers with all that it knows of it', async () => {
  const service = await startService();
  const agent = await service.withKey({ agent: 'support', scopes: ['memory:write'] });
  const { memories, pending } = await agent.post('/memories', {
    sessionId: 'chat-7',
    tags: ['billing'],
    metadata: { channel: 'web' },
    messages: [
      message('I live in Lyon, write to anna@example.org', {
        name: 'Anna',
        at: '2026-03-02T11:00:00+01:00',
        sourceId: 'm-1',
      }),
    ],
  });
  expect(pending).toEqual([]);
  expect(memories).toEqual([
    {
      id: expect.any(String),
      kind: 'message',
      text: 'I live in Lyon, write to [EMAIL_1]',
      role: 'user',
      name: '[PERSON_1]',
      sessionId: 'chat-7',
      sourceId: 'm-1',
      at: '2026-03-02T10:00:00.000Z',
      createdAt: '2026-06-15T12:00:00.000Z',
      expiresAt: new Date(START + 90 * DAY).toISOString(),
      retention: 'episode',
      agent: 'support',
      tags: ['billing'],
      metadata: { channel: 'web' },
    },
  ]);
  expect(await service.list('/memories')).toEqual(memories);
  expect(await service.list('/memories', { reveal: true })).toMatchObject([
    { text: 'I live in Lyon, write to anna@example.org', name: 'Anna' },
  ]);
});

it.each([
  ['Thanks, bye!', 'transient', 7],
  ['Спасибо, до свидания', 'transient', 7],
  ['The wifi drops every evening', 'episode', 90],
  ['We replaced the router', 'decision', 365],
  ['Мастер заменил роутер', 'decision', 365],
])('classes "%s" as %s', async (text, retention, days) => {
  const service = await startService();
  expect(await service.remember(text)).toMatchObject({
    retention,
    expiresAt: new Date(START + days * DAY).toISOString(),
  });
  expect(service.embedder.heard).toEqual(retention === 'transient' ? [] : [text]);
});

it('takes OpenAI chat messages as they are, and reports what it skips', async () => {
  const service = await startService();
  const { memories, skipped } = await service.post('/memories', {
    messages: [
      { role: 'developer', content: 'Be brief with everyone.' },
      {
        role: 'user',
        content: [
          { type: 'text', text: 'See the photo, ben@example.org' },
          { type: 'image_url', image_url: { url: 'data:,x' } },
        ],
      },
      {
        role: 'assistant',
        content: null,
        refusal: null,
        annotations: [],
        tool_calls: [
          {
            id: 'c1',
            type: 'function',
            function: { name: 'send_mail', arguments: '{"to":"ben@example.org"}' },
          },
        ],
      },
      { role: 'tool', name: 'send_mail', tool_call_id: 'c1', content: 'delivered to the mailbox' },
      { role: 'assistant', content: '' },
    ],
  });
  expect(memories.map(({ text, name }) => [text, name])).toEqual([
    ['Be brief with everyone.', null],
    ['See the photo, [EMAIL_1]', null],
    ['send_mail({"to":"[EMAIL_1]"})', null],
    ['delivered to the mailbox', 'send_mail'],
  ]);
  expect(skipped).toEqual([
    { message: 1, type: 'image_url' },
    { message: 4, type: 'empty' },
  ]);
});

it('masks tags and metadata, and lets neither touch the record', async () => {
  const service = await startService();
  const metadata = JSON.parse(
    '{"userId":"ben","expiresAt":0,"status":"x","__proto__":{"a":[1,null,true]},"to":["eve@example.org"]}',
  );
  const memory = await service.remember('A note on the invoice', { tags: ['eve@example.org'], metadata });
  expect(memory.tags).toEqual(['[EMAIL_1]']);
  expect(JSON.stringify(memory.metadata)).toBe(
    JSON.stringify(metadata).replace('eve@example.org', '[EMAIL_1]'),
  );
  expect(await service.list('/memories', { userId: 'ben' })).toEqual([]);
  expect(await service.list('/memories', { tag: 'eve@example.org' })).toEqual([memory]);
  expect(await service.list('/memories', { tag: '[EMAIL_1]' })).toEqual([memory]);
});

it('masks a name that it learns late in older records too', async () => {
  const service = await startService();
  const { id } = await service.remember('The parcel went to zorvanna');
  await service.post('/memories', { messages: [message('It is me again', { name: 'Zorvanna' })] });
  expect((await service.ok('GET', `/memories/${id}?userId=anna`)).text).toBe('The parcel went to [PERSON_1]');
});

it('pages through memories in either order', async () => {
  const service = await startService();
  await service.post('/memories', { messages: ['one', 'two', 'three'].map((text) => message(text)) });
  const first = await service.ok('GET', '/memories?userId=anna&limit=2');
  const second = await service.ok('GET', `/memories?userId=anna&limit=2&cursor=${first.nextCursor}`);
  expect([...first.items, ...second.items].map(({ text }) => text)).toEqual(['one', 'two', 'three']);
  expect(second.nextCursor).toBeNull();
  expect(await service.list('/memories', { order: 'newest', limit: 1 })).toMatchObject([{ text: 'three' }]);
});

describe('a source id', () => {
  const body = (content: string, sessionId = 'chat') => ({
    userId: 'anna',
    sessionId,
    messages: [message(content, { sourceId: 'm-1' })],
  });

  it('stores one memory, however many replicas get the message at once', async () => {
    const one = await startService();
    const other = await startService({ dataDir: one.dataDir });
    await one.remember('The first write makes the space');
    const replies = await Promise.all(
      [one, one, one].map((service) => service.post('/memories', body('Write to a@example.org'))),
    );
    replies.push(await other.post('/memories', body('Write to [EMAIL_1]')));
    expect(new Set(replies.map(({ memories }) => memories[0].id)).size).toBe(1);
    expect(await other.list('/memories')).toHaveLength(2);
  });

  it('refuses another text, and stores nothing of that call', async () => {
    const service = await startService();
    await service.post('/memories', body('The first text'));
    const messages = [message('An innocent one'), message('Another text', { sourceId: 'm-1' })];
    const { status, body: problem } = await service.call('POST', '/memories', { ...body(''), messages });
    expect([status, problem.field]).toEqual([409, 'messages[1].sourceId']);
    await service.post('/memories', body('Another text', 'another-chat'));
    expect(await service.list('/memories')).toHaveLength(2);
  });

  it('is free again once its memory has expired, swept or not', async () => {
    const service = await startService();
    await service.post('/memories', { ...body('The first text'), ttlSeconds: 1 });
    service.pass(1000);
    await service.post('/memories', body('Another text'));
    expect(await service.list('/memories')).toMatchObject([{ text: 'Another text' }]);
  });
});

describe('an idempotency key', () => {
  const send = (service, text = 'The router was moved') =>
    service.call('POST', '/memories', { userId: 'anna', text }, { 'idempotency-key': 'k-1' });

  it('makes a repeat store nothing, for a day', async () => {
    const service = await startService();
    const [first, second] = await Promise.all([send(service), send(service)]);
    expect([second.status, second.body.memories]).toEqual([201, first.body.memories]);
    expect((await send(service, 'Something else')).status).toBe(422);
    service.pass(DAY);
    await send(service);
    expect(await service.list('/memories')).toHaveLength(2);
  });

  it.each(['deleted', 'erased'])('does not bring back what was %s', async (how) => {
    const service = await startService();
    const { id } = (await send(service)).body.memories[0];
    await (how === 'deleted' ? service.remove(`/memories/${id}`) : service.post('/erasures', {}));
    expect((await send(service)).status).toBe(410);
    expect(await service.list('/memories')).toEqual([]);
  });

  it('is looked up once, and makes no new space for an erased user', async () => {
    const service = await startService();
    const lookUps = vi.spyOn(service.services.stores.ledger.requests, 'find');
    await send(service);
    expect(lookUps).toHaveBeenCalledOnce();
    await service.post('/erasures', {});
    expect([(await send(service)).body.code, await service.spaceOf()]).toEqual(['forgotten', null]);
  });

  it('still reports a write that an index lacks', async () => {
    const service = await startService();
    service.embedder.down = true;
    expect([(await send(service)).body.pending, (await send(service)).body.pending]).toEqual([
      ['vector'],
      ['vector'],
    ]);
  });
});
