import { expect, it } from 'vitest';
import { LIMITS } from '../../src/domain/limits.js';
import { startService } from '../support/service.js';

const SECRET = 'zebra-7731';
const memory = (rest: object) => ({ userId: 'anna', text: SECRET, ...rest });
const chat = (message: object) => ({
  userId: 'anna',
  messages: [
    { role: 'user', content: 'fine' },
    { role: 'user', content: SECRET, ...message },
  ],
});
const nested = (depth: number) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
const withRawMetadata = (json: string) => `{"userId":"anna","text":"x","metadata":${json}}`;

const CASES: [path: string, body: unknown, field: string, detail: RegExp][] = [
  ['/memories', `{"userId": ${SECRET}}`, 'body', /not valid JSON/],
  ['/memories', Buffer.from([0x22, 0xff, 0x22]), 'body', /UTF-8/],
  ['/memories', '', 'body', /required/],
  ['/memories', '[]', 'body', /must be an object/],
  ['/memories', memory({ user: SECRET }), 'user', /not a known field/],
  ['/memories', chat({ contnet: SECRET }), 'messages[1].contnet', /not a known field/],
  ['/memories', memory({ userId: '' }), 'userId', /empty/],
  ['/memories', memory({ userId: undefined }), 'userId', /required/],
  ['/memories', memory({ userId: 42 }), 'userId', /string/],
  ['/memories', memory({ userId: 'x'.repeat(257) }), 'userId', /256/],
  ['/memories', memory({ sessionId: ' ' }), 'sessionId', /blank/],
  ['/memories', memory({ text: undefined }), 'messages', /either/],
  ['/memories', memory({ text: `${SECRET}\ud800` }), 'text', /Unicode/],
  ['/memories', chat({ content: `\udc00${SECRET}` }), 'messages[1].content', /Unicode/],
  ['/memories', chat({ content: [{ type: 'text' }] }), 'messages[1].content[0].text', /required/],
  ['/memories', chat({ content: undefined }), 'messages[1].content', /required/],
  ['/memories', chat({ content: 'x'.repeat(LIMITS.textLength + 1) }), 'messages[1].content', /100000/],
  ['/memories', chat({ role: SECRET }), 'messages[1].role', /one of/],
  ...[
    SECRET,
    '2026-02-30',
    '2026-03-02T10:00:00',
    '2026-03-02T25:00:00Z',
    '9999-12-31T23:59:59-12:00',
    1772445600,
  ].map((at): (typeof CASES)[number] => ['/memories', chat({ at }), 'messages[1].at', /ISO 8601/]),
  ...[0, -1, 1.5, '60', 1e12].map((ttlSeconds): (typeof CASES)[number] => [
    '/memories',
    memory({ ttlSeconds }),
    'ttlSeconds',
    /whole number from 1/,
  ]),
  ['/memories', memory({ expiresAt: '2020-01-01' }), 'expiresAt', /future/],
  ['/memories', memory({ ttlSeconds: 1, expiresAt: '2030-01-01' }), 'ttlSeconds', /not both/],
  ['/memories', { userId: 'anna', messages: [] }, 'messages', /empty/],
  ['/memories', { userId: 'anna', messages: Array.from({ length: 501 }, () => 0) }, 'messages', /500/],
  ['/memories', memory({ metadata: [SECRET] }), 'metadata', /object/],
  ['/memories', memory({ metadata: { [SECRET]: '\ud800' } }), 'metadata', /Unicode/],
  ['/memories', memory({ metadata: { a: 'x'.repeat(17_000) } }), 'metadata', /16384/],
  ['/memories', withRawMetadata(nested(9)), 'metadata', /8 deep/],
  ['/memories', withRawMetadata(nested(100_000)), 'body', /8 deep/],
  ['/memories', withRawMetadata('{"id":12345678901234567890}'), 'metadata', /as a string/],
  ['/recall', { userId: 'anna', query: SECRET, topK: 101 }, 'topK', /1 to 100/],
  ['/recall', { userId: 'anna', query: SECRET, filter: { tag: SECRET } }, 'filter.tag', /not a known field/],
  ['/facts', { userId: 'anna', facts: [{ predicate: 'plan', value: null }] }, 'facts[0].value', /string/],
  ['/keys', { agent: 'a', scopes: [SECRET] }, 'scopes[0]', /one of/],
  ['/erasures', { userId: '' }, 'userId', /empty/],
];

it('answers bad input with a problem that names the field and not its value, and stores nothing', async () => {
  const service = await startService();
  for (const [path, body, field, detail] of CASES) {
    const reply = await service.call('POST', path, body);
    expect(reply.body, `${path} ${field}`).toMatchObject({
      status: 400,
      field,
      detail: expect.stringMatching(detail),
      traceId: expect.stringMatching(/^[\da-f]{32}$/),
    });
    expect([reply.status, reply.headers['content-type']]).toEqual([
      400,
      'application/problem+json; charset=utf-8',
    ]);
    expect(reply.text).not.toContain(SECRET);
  }
  expect([await service.stores.keys.list('space'), await service.stores.ledger.audit.chains()]).toEqual([
    [],
    [],
  ]);
  expect(service.logged.join()).not.toContain(SECRET);
});

it.each([
  ['/memories', {}, 'userId'],
  ['/memories?userId=', {}, 'userId'],
  ['/memories?userId=a&userId=b', {}, 'userId'],
  ['/memories?userId=a&colour=red', {}, '*'],
  ['/memories?userId=a&session_id=1', {}, 'session_id'],
  ['/memories?userId=a&limit=501', {}, 'limit'],
  ['/memories?userId=a&cursor=x', {}, 'cursor'],
  ['/memories?userId=a&reveal=maybe', {}, 'reveal'],
  ['/memories?userId=%FF', {}, 'query'],
  ['/predicates?colour=red', {}, '*'],
  ['/memories', { 'memveil-user': '%E9' }, 'Memveil-User'],
  ['/memories?userId=a', { 'memveil-user': 'b' }, 'userId'],
])('refuses GET %s with headers %j', async (url, headers, field) => {
  expect((await (await startService()).call('GET', url, undefined, headers)).body).toMatchObject({
    status: 400,
    field,
  });
});

it('states the limit on a body, and the media type that it needs', async () => {
  const service = await startService();
  const tooLarge = await service.call('POST', '/memories', ' '.repeat(LIMITS.bodyBytes + 1));
  expect(tooLarge.body).toMatchObject({
    status: 413,
    code: 'body_too_large',
    detail: expect.stringContaining('4194304'),
  });
  expect(
    (await service.call('POST', '/memories', '{}', { 'content-type': 'text/plain' })).body,
  ).toMatchObject({ status: 415 });
  expect((await service.call('GET', '/memories/%zz')).body).toMatchObject({
    status: 400,
    code: 'invalid_request',
  });
});

it('takes a body with a byte order mark, input right at the limits, and a JSON header on a DELETE', async () => {
  const service = await startService({ embedder: null });
  const messages = Array.from({ length: LIMITS.messages }, (_, i) => ({
    role: 'user',
    content: i === 0 ? 'x '.repeat(LIMITS.textLength / 2) : `n ${i}`,
  }));
  const reply = await service.call(
    'POST',
    '/memories',
    `\ufeff${JSON.stringify({ userId: 'anna', messages, metadata: JSON.parse(nested(8)) })}`,
  );
  expect(reply.body.memories).toHaveLength(LIMITS.messages);
  expect(
    (await service.call('DELETE', `/memories/${reply.body.memories[0].id}?userId=anna`, '')).status,
  ).toBe(204);
});

it("a 400 shows no field's name that the caller made up", async () => {
  const service = await startService();
  const name = 'odile@example.org';
  const replies = [
    await service.call('POST', '/memories', { userId: 'anna', text: 'Hello', [name]: 1 }),
    await service.call('POST', '/memories', {
      userId: 'anna',
      messages: [{ role: 'user', content: 'Hello', [name]: 1 }],
    }),
    await service.call('POST', '/memories', {
      userId: 'anna',
      text: 'Hello',
      metadata: { [name]: '\ud800' },
    }),
    await service.call('POST', '/recall', {
      userId: 'anna',
      query: 'Hello',
      filter: { [name]: 1 },
    }),
    await service.call('POST', '/keys', { agent: 'a', scopes: ['erase'], teams: { [name]: 'own' } }),
    await service.call('GET', `/memories?userId=anna&${name}`),
  ];
  expect(replies.map(({ status, text }) => [status, text.includes('odile')])).toEqual(
    replies.map(() => [400, false]),
  );
  expect(replies[0].body).toMatchObject({
    field: '*',
    detail: expect.stringMatching(/The fields here are: .*userId/),
  });
});
