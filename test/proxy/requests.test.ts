import { once } from 'node:events';
import { describe, expect, it, vi } from 'vitest';
import { fileWith } from '../support/files.js';
import { loopbackServer } from '../support/loopback.js';
import { eventOf } from '../support/provider.js';
import { startProxy, USER } from '../support/proxy.js';

const MAIL = 'anna@example.org';
const ask = (content, rest = {}) => ({
  model: 'm',
  user: USER,
  messages: [{ role: 'user' as const, content }],
  ...rest,
});
const askClaude = (messages, rest = {}) => ({
  model: 'm',
  max_tokens: 9,
  metadata: { user_id: USER },
  messages,
  ...rest,
});
const failureOf = (call: Promise<unknown>) =>
  call.then(
    () => undefined,
    (error) => error,
  );

it('masks text in every other field, and leaves the settings alone', async () => {
  const { openai, upstream, service } = await startProxy();
  await service.mask('Hello', { userId: USER, knownValues: ['Max Ash'] });
  const settings = {
    model: 'ft:gpt-4o:acme::Max',
    seed: 4155550132,
    reasoning_effort: 'max',
    audio: { voice: 'ash', format: 'wav' },
    tools: [{ type: 'file_search', vector_store_ids: ['vs_4155550132'] }],
    logit_bias: { 50256: -100 },
    tool_choice: { type: 'function', function: { name: 'Max' } },
  };
  const fieldsWith = (mail: string) => ({
    prediction: { type: 'content', content: mail },
    stop: [mail],
    metadata: { id: mail },
    extra: { deep: [{ name: mail }], [mail]: 1 },
    [mail]: true,
    system: mail,
    '': mail,
  });
  const { response } = await openai.chat.completions
    .create(ask('Hi', { ...settings, ...fieldsWith(MAIL) }))
    .withResponse();
  expect(upstream.last()).toEqual({
    ...settings,
    ...fieldsWith('[EMAIL_1]'),
    messages: [{ role: 'user', content: 'Hi' }],
  });
  expect(response.headers.get('memveil-unmasked')).toBeNull();
});

it("leaves a schema valid and a server tool usable, and never restores a property's name", async () => {
  const { anthropic, upstream } = await startProxy();
  const properties = {
    email_1: { type: 'string' },
    metadata: { type: 'integer', default: 2147483647, enum: [4155550132] },
    type: { enum: ['CELSIUS'] },
  };
  const settings = {
    tools: [
      { name: 'save', input_schema: { type: 'object', properties, required: ['email_1'] } },
      { type: 'web_search_20250305', name: 'web_search', allowed_domains: ['pubmed.ncbi.nlm.nih.gov'] },
    ],
    mcp_servers: [{ type: 'url', name: 'Anna', url: 'https://mcp.example.com/sse' }],
  };
  upstream.says = { text: 'Saved', calls: ['{"email_1":"[EMAIL_2]"}'] };
  const { content } = await anthropic.messages.create(askClaude([{ role: 'user', content: MAIL }], settings));
  expect([upstream.last(), content[1]]).toMatchObject([settings, { input: { email_1: MAIL } }]);
});

it("sends no value in memveil's own fields, under a key like a limit's, or as an id", async () => {
  const { openai, upstream } = await startProxy();
  const messages = [{ role: 'user', content: 'Hi', id: USER, sourceId: MAIL, at: MAIL }];
  await openai.chat.completions.create(
    ask('', { messages, extra: { admin_phone: 4155550132, customer: { id: USER } } }),
  );
  expect(JSON.stringify(upstream.heard)).not.toMatch(/example\.org|4155550132|user-7731/);
});

it('keeps every digit of a large integer, and passes on a keep-alive', async () => {
  const { service, upstream } = await startProxy();
  const input = '{"channel":1234567890123456789,"to":"[EMAIL_1]"}';
  upstream.instead = (response) =>
    response.end(`{"role":"assistant","content":[{"type":"tool_use","name":"send","input":${input}}]}`);
  const send = () =>
    service.call(
      'POST',
      '/v1/messages',
      `{"seed":9007199254740993,"messages":[{"role":"user","content":"${MAIL}"}]}`,
      { 'memveil-user': USER },
    );
  expect([(await send()).text, upstream.heard[0].text]).toEqual([
    expect.stringContaining(input.replace('[EMAIL_1]', MAIL)),
    expect.stringContaining('9007199254740993'),
  ]);
  upstream.instead = (response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(': working\n\n');
  expect((await send()).text).toBe(': keep-alive\n\n');
});

it("stores the same words twice in a provider's conversation, and a cited answer as one line", async () => {
  const { openai, anthropic, upstream, stored } = await startProxy();
  for (const input of ['yes', 'yes'])
    await openai.responses.create({ model: 'm', user: USER, conversation: 'conv_1', input });
  upstream.instead = () => ({
    role: 'assistant',
    content: [
      { type: 'compaction', content: 'So far' },
      ...['It is ', '20 euros', '.'].map((text) => ({ type: 'text', text })),
    ],
  });
  await anthropic.messages.create(askClaude([{ role: 'user', content: 'Price?' }]));
  expect(await stored()).toEqual([
    'user: yes',
    'assistant: Noted.',
    'user: yes',
    'assistant: Noted.',
    'user: Price?',
    'assistant: It is 20 euros.',
  ]);
});

it('restores several choices, and stores the first', async () => {
  const { openai, upstream, stored } = await startProxy();
  upstream.says = { text: 'To [EMAIL_1]', thinking: 'So [EMAIL_1]' };
  const whole = await openai.chat.completions.create(ask(MAIL, { n: 2 }));
  const streamed = await openai.chat.completions.stream(ask(MAIL, { n: 2 })).finalChatCompletion();
  expect([...whole.choices, ...streamed.choices].map(({ message }) => message.content)).toEqual(
    Array(4).fill(`To ${MAIL}`),
  );
  expect([whole.choices[1].message['reasoning_content'], await stored()]).toEqual([
    `So ${MAIL}`,
    ['user: [EMAIL_1]', 'assistant: To [EMAIL_1]'],
  ]);
});

it('takes a plain string as the input of a response, and refuses one in the background', async () => {
  const { openai, upstream } = await startProxy();
  await openai.responses.create({ model: 'm', user: USER, input: MAIL });
  const error = await failureOf(
    openai.responses.create({ model: 'm', user: USER, input: 'Hi', background: true }),
  );
  expect([upstream.heard.map(({ body }) => body), error.param]).toEqual([
    [{ model: 'm', input: '[EMAIL_1]' }],
    'background',
  ]);
});

describe('the user', () => {
  it("is the credential's, else the header's, else the request's, and is required", async () => {
    const { openai, service, stored, clientsWith, upstream } = await startProxy();
    const headers = { 'Memveil-User': 'ben%C3%A9', 'Memveil-Session': 'chat-1' };
    await openai.chat.completions.create(ask('By header'), { headers });
    const { key } = await service.ok('POST', '/keys', {
      agent: 'a',
      userId: 'u-4242',
      scopes: ['memory:write'],
    });
    await clientsWith(key).openai.chat.completions.create(ask('By key u-4242'), { headers });
    expect([
      await stored({ userId: 'bené', sessionId: 'chat-1' }),
      await stored({ userId: 'u-4242' }),
      await stored(),
    ]).toEqual([['user: By header', 'assistant: Noted.'], ['user: By key [ID_1]', 'assistant: Noted.'], []]);
    expect(JSON.stringify(upstream.heard)).not.toMatch(/ben|4242|chat-1|7731/);
    expect(await failureOf(openai.chat.completions.create(ask('Hi', { user: undefined })))).toMatchObject({
      status: 400,
      message: expect.stringContaining('Memveil-User'),
    });
  });

  it("gets the request's own values back with any key, and recalled ones only with pii:reveal", async () => {
    const { service, clientsWith, upstream } = await startProxy();
    await service.remember(`The invoice goes to ${MAIL}`, { userId: USER });
    const { key } = await service.ok('POST', '/keys', {
      agent: 'a',
      scopes: ['memory:read', 'memory:write', 'pii:restore'],
    });
    upstream.says = { text: '[EMAIL_1] and [EMAIL_2]' };
    const { choices } = await clientsWith(key).openai.chat.completions.create(ask('Also to ben@example.org'));
    expect(choices[0].message.content).toBe('[EMAIL_1] and ben@example.org');
  });

  it.each([
    ['/erasures', { suppress: true }],
    ['/restrictions', {}],
  ])('is still masked and answered after %s, and nothing is recalled or stored', async (route, rest) => {
    const { openai, service, upstream } = await startProxy();
    await service.remember('Always answer in French', { userId: USER });
    await service.post(route, { userId: USER, ...rest });
    upstream.says = { text: 'Hi [EMAIL_900001]' };
    const { choices } = await openai.chat.completions.create(ask(MAIL));
    expect([choices[0].message.content, upstream.last().messages[0].content]).toEqual([
      `Hi ${MAIL}`,
      '[EMAIL_900001]',
    ]);
    expect(JSON.stringify(await service.export({ userId: USER }))).not.toContain('EMAIL');
  });
});

it('headers turn off recall and storing', async () => {
  const { openai, service, upstream, stored } = await startProxy();
  await service.remember('We replaced the router', { userId: USER });
  const question = 'What did we do about the router last time?';
  await openai.chat.completions.create(ask(question), { headers: { 'Memveil-Store': 'off' } });
  expect([upstream.last().messages[0].content.includes('<memory>'), (await stored()).length]).toEqual([
    true,
    1,
  ]);
  await openai.chat.completions.create(ask(question), { headers: { 'Memveil-Recall': 'off' } });
  expect([upstream.last().messages[0].content, (await stored()).length]).toEqual([question, 3]);
});

describe('nothing goes upstream', () => {
  it('when masking fails, the key is wrong, or the route cannot be masked', async () => {
    const { openai, anthropic, clientsWith, service, upstream } = await startProxy();
    const messages = [{ role: 'user' as const, content: MAIL }];
    const failures = [
      await failureOf(clientsWith('wrong').anthropic.messages.create(askClaude(messages))),
      await failureOf(openai.embeddings.create({ model: 'm', input: MAIL })),
      await failureOf(openai.files.create({ file: new File([MAIL], 'a.txt'), purpose: 'user_data' })),
      await failureOf(anthropic.messages.countTokens({ model: 'm', messages })),
      await failureOf(openai.responses.retrieve('resp_1')),
      await failureOf(openai.chat.completions.create(ask(MAIL, { messages: MAIL }))),
    ];
    service.down.add('ledger');
    failures.push(await failureOf(openai.chat.completions.create(ask(MAIL))));
    expect(failures.map(({ status, message }) => [status, message.includes('memveil: ')])).toEqual(
      [401, 404, 404, 404, 404, 400, 503].map((status) => [status, true]),
    );
    expect(upstream.heard).toEqual([]);
  });

  it('when the proxy is off', async () => {
    const { openai } = await startProxy({ environment: { MEMVEIL_UPSTREAM_URL: '' } });
    expect((await failureOf(openai.chat.completions.create(ask('Hi')))).message).toContain(
      'MEMVEIL_UPSTREAM_URL',
    );
  });

  it('when the tenant refuses media, which is otherwise reported', async () => {
    const image = ask([
      { type: 'image_url', image_url: { url: `data:image/png;base64,${'AAAA'.repeat(1_500_000)}` } },
    ]);
    const passing = await startProxy();
    const { response } = await passing.openai.chat.completions.create(image).withResponse();
    expect([response.headers.get('memveil-unmasked'), passing.upstream.last().messages]).toEqual([
      'image_url',
      image.messages,
    ]);
    const { openai, upstream } = await startProxy({
      environment: { MEMVEIL_POLICY_FILE: fileWith('all: {media: refuse}') },
    });
    expect([(await failureOf(openai.chat.completions.create(image))).code, upstream.heard]).toEqual([
      'media_refused',
      [],
    ]);
  });
});

describe('the provider', () => {
  it('gets its errors and rate limits through, and its list of models', async () => {
    const { openai, anthropic, upstream, stored } = await startProxy();
    const error = { message: 'Slow down', type: 'rate_limit_error' };
    upstream.instead = (response) =>
      response
        .writeHead(429, { 'content-type': 'application/json', 'retry-after': '7' })
        .end(JSON.stringify({ error }));
    const failure = await failureOf(openai.chat.completions.create(ask('Hi', { stream: true })));
    expect([failure.status, failure.error, failure.headers.get('retry-after'), await stored()]).toEqual([
      429,
      error,
      '7',
      [],
    ]);

    upstream.instead = undefined;
    const { headers } = (await openai.chat.completions.create(ask('Hi')).withResponse()).response;
    expect([headers.get('x-ratelimit-remaining-requests'), headers.get('set-cookie')]).toEqual(['41', null]);

    upstream.instead = () => ({ data: [{ id: 'm' }] });
    expect([(await openai.models.list()).data, (await anthropic.models.list({ limit: 5 })).data]).toEqual([
      [{ id: 'm' }],
      [{ id: 'm' }],
    ]);
    expect(upstream.heard.at(-1)).toMatchObject({
      path: '/v1/models?limit=5',
      headers: { 'x-api-key': 'anthropic-key' },
    });
  });

  it('is not followed to another address, and a page in place of JSON is an error', async () => {
    const { openai, upstream } = await startProxy();
    const elsewhere = vi.fn();
    const { url } = await loopbackServer(elsewhere);
    const statuses = [];
    for (const status of [307, 200]) {
      upstream.instead = (response) => response.writeHead(status, { location: url }).end('<html>');
      statuses.push((await failureOf(openai.chat.completions.create(ask('Hi')))).status);
    }
    expect([statuses, elsewhere.mock.calls]).toEqual([[502, 502], []]);
  });

  it("is hung up on when the client hangs up, and the user's message is still stored", async () => {
    const { openai, upstream, stored } = await startProxy();
    const closed: Promise<unknown>[] = [];
    const waiting = new AbortController();
    upstream.instead = (response) => {
      closed.push(once(response, 'close'));
      waiting.abort();
      return closed.at(-1);
    };
    await failureOf(openai.chat.completions.create(ask('Never answered'), { signal: waiting.signal }));

    upstream.instead = (response) => {
      closed.push(once(response, 'close'));
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(eventOf({ choices: [{ index: 0, delta: { content: 'Once, ' } }] }));
    };
    const stream = await openai.chat.completions.create({ ...ask('Tell a story'), stream: true });
    await stream[Symbol.asyncIterator]().next();
    stream.controller.abort();
    expect(await Promise.all(closed)).toHaveLength(2);
    await expect.poll(stored).toEqual(['user: Tell a story']);
  });

  it('that fails in the middle of a stream fails the client too, and no answer is stored', async () => {
    const { openai, upstream, stored } = await startProxy();
    const first = eventOf({ choices: [{ index: 0, delta: { role: 'assistant', content: 'Once, ' } }] });
    for (const fail of [
      (response) => response.end(eventOf({ error: { message: 'Overloaded' } })),
      (response) => response.destroy(),
    ]) {
      upstream.instead = (response) =>
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write(first, () => fail(response));
      expect(
        await failureOf(openai.chat.completions.stream(ask('Tell a story')).finalContent()),
      ).toBeInstanceOf(Error);
    }
    await expect.poll(stored).toEqual(['user: Tell a story']);
  });
});

describe('signed thinking', () => {
  it.each([false, true])('is not restored, and goes back byte for byte (streamed: %s)', async (stream) => {
    const { anthropic, upstream } = await startProxy();
    upstream.says = { text: 'Sent', thinking: 'Use [EMAIL_1], or one like jane@example.com' };
    const question = { role: 'user' as const, content: MAIL };
    const { content } = await (stream
      ? anthropic.messages.stream(askClaude([question])).finalMessage()
      : anthropic.messages.create(askClaude([question])));
    await anthropic.messages.create(
      askClaude([question, { role: 'assistant', content }, { role: 'user', content: 'Again' }]),
    );
    const block = { type: 'thinking', thinking: upstream.says.thinking, signature: 'c2lnbmVk' };
    expect([content[0], upstream.last().messages[1].content[0]]).toEqual([block, block]);
  });

  it.each([false, true])(
    "goes back unchanged through a gateway's chat completions (streamed: %s)",
    async (stream) => {
      const { openai, upstream } = await startProxy();
      const message = {
        role: 'assistant',
        content: 'Sent',
        reasoning_details: [{ type: 'reasoning.text', text: 'Like jane@example.com', signature: 'c2ln' }],
      };
      upstream.instead = (response) =>
        stream
          ? response
              .writeHead(200, { 'content-type': 'text/event-stream' })
              .end(eventOf({ choices: [{ index: 0, delta: message }] }))
          : { choices: [{ message }] };
      for (const messages of [[], [message]])
        await (
          await openai.chat.completions
            .create(ask('', { messages: [{ role: 'user', content: 'Hi' }, ...messages] }))
            .asResponse()
        ).text();
      expect(upstream.last().messages[1]).toEqual(message);
    },
  );

  it('from elsewhere is dropped if it holds a value, and unsigned thinking is masked', async () => {
    const { anthropic, upstream } = await startProxy();
    const thought = (thinking: string, signature?: string) => ({ type: 'thinking', thinking, signature });
    const turn = (...content: object[]) => [
      { role: 'assistant', content },
      { role: 'user', content: 'ok' },
    ];
    await anthropic.messages.create(
      askClaude([
        { role: 'user', content: 'Hi' },
        ...turn(thought(MAIL, 'c2ln')),
        ...turn(thought(MAIL, 'c2ln'), thought('Easy', 'c2ln'), thought(MAIL)),
      ]),
    );
    expect(upstream.last().messages.filter(({ role }) => role === 'assistant')).toEqual([
      { role: 'assistant', content: [thought('Easy', 'c2ln'), thought('[EMAIL_1]')] },
    ]);
  });
});

it("moves Anthropic's automatic cache breakpoint before the context, and stores the words before a prefill", async () => {
  const { anthropic, service, upstream, stored } = await startProxy();
  await service.remember('We replaced the router', { userId: USER });
  const [text, cache_control] = ['What did we do about the router last time?', { type: 'ephemeral' }];
  await anthropic.messages.create(askClaude([{ role: 'user', content: text }], { cache_control }));
  expect(upstream.last()).toEqual({
    model: 'm',
    max_tokens: 9,
    messages: [
      {
        role: 'user',
        content: [
          { type: 'text', text, cache_control },
          { type: 'text', text: expect.stringContaining('<memory>') },
        ],
      },
    ],
  });
  await anthropic.messages.create(
    askClaude([
      { role: 'user', content: 'List colours' },
      { role: 'assistant', content: '1.' },
    ]),
  );
  expect(await stored()).toContain('user: List colours');
});
