import OpenAI from 'openai';
import { expect, it } from 'vitest';
import { beginChat } from '../../src/client/index.js';
import { times } from '../support/layers.js';
import { loopbackServer } from '../support/loopback.js';
import { startWithClient } from '../support/memveil.js';

const CONTENT = 'Sent to [EMAIL_1], [PERSON_1] [OK';
const ARGUMENTS = '{"to":"[EMAIL_1]","password":"[SECRET_1]"}';
const RESTORED = {
  content: 'Sent to me@example.org, Anna [OK',
  arguments: { to: 'me@example.org', password: 'tr0ub"4\\dor' },
};

/** The real OpenAI client, on a server that gives one reply, whole or three characters at a time. */
async function setUp() {
  const heard: string[] = [];
  const { url } = await loopbackServer((body, _request, response) => {
    heard.push(body);
    const call = { id: 'c1', type: 'function', function: { name: 'send', arguments: ARGUMENTS } };
    if (!JSON.parse(body).stream)
      return {
        choices: [{ index: 0, message: { role: 'assistant', content: CONTENT, tool_calls: [call] } }],
      };
    const deltas = [
      ...CONTENT.match(/.{1,3}/g).map((content) => ({ delta: { content } })),
      ...ARGUMENTS.match(/.{1,3}/g).map((piece) => ({
        delta: { tool_calls: [{ index: 0, function: { arguments: piece } }] },
      })),
      { delta: {}, finish_reason: 'tool_calls' },
    ];
    const events = deltas.map(
      (choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`,
    );
    return response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`${events.join('')}data: [DONE]\n\n`);
  });
  const { service, memveil } = await startWithClient();
  const chat = await beginChat(memveil, {
    userId: 'anna',
    messages: [
      { role: 'user' as const, name: 'Anna', content: 'Mail me@example.org, password: tr0ub"4\\dor' },
    ],
  });
  const expectMaskedAndStored = async () => {
    expect(JSON.parse(heard[0]).messages).toEqual([
      { role: 'user', name: 'PERSON_1', content: 'Mail [EMAIL_1], password: [SECRET_1]' },
    ]);
    expect((await service.list('/memories')).map(({ text }) => text)).toEqual([
      'Mail [EMAIL_1], password: [SECRET_1]',
      CONTENT,
    ]);
  };
  return { chat, expectMaskedAndStored, openai: new OpenAI({ baseURL: url, apiKey: 'none' }) };
}

it('masks, restores with values escaped inside arguments, and stores', async () => {
  const { chat, openai, expectMaskedAndStored } = await setUp();
  const { choices } = await openai.chat.completions.create({ model: 'm', messages: chat.messages });
  const { content, tool_calls } = await chat.finish(choices[0].message);
  expect({ content, arguments: JSON.parse(tool_calls[0]['function'].arguments) }).toEqual(RESTORED);
  await expectMaskedAndStored();
});

it('does the same for a stream, whose last chunk stays the last', async () => {
  const { chat, openai, expectMaskedAndStored } = await setUp();
  const choices = [];
  for await (const chunk of chat.finishStream(
    await openai.chat.completions.create({ model: 'm', messages: chat.messages, stream: true }),
  ))
    choices.push(...chunk.choices);
  const joined = (textOf) => choices.map(({ delta }) => textOf(delta) ?? '').join('');
  expect({
    content: joined(({ content }) => content),
    arguments: JSON.parse(joined(({ tool_calls }) => tool_calls?.[0].function.arguments)),
  }).toEqual(RESTORED);
  expect(choices.at(-1).finish_reason).toBe('tool_calls');
  await expectMaskedAndStored();
});

it("masks a transcript's tool calls and results as JSON, at any length, and leaves the caller's messages alone", async () => {
  const { memveil } = await startWithClient();
  const messages = [
    {
      role: 'assistant',
      content: null,
      parsed: { to: 'me@example.org' },
      tool_calls: [{ id: 'c1', function: { arguments: '{"to":"me@exampl\\u0065.org"}' } }],
    },
    { role: 'tool', tool_call_id: 'c1', content: '{ "id": 12345678901234567890123, "ok": true }' },
    ...times(600, (i) => ({
      role: 'user',
      content: [{ type: 'text', text: `Note ${i} to me@example.org` }],
    })),
  ];
  const before = structuredClone(messages);
  const { messages: masked } = await beginChat(memveil, { userId: 'anna', messages });
  expect([masked[0], masked[1], masked.length, JSON.stringify(masked).includes('@'), messages]).toEqual([
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: 'c1', function: { arguments: '{"to":"[EMAIL_1]"}' } }],
    },
    messages[1],
    602,
    false,
    before,
  ]);
});

it('masks text files and keys in JSON, and leaves the rest of the JSON as it was written', async () => {
  const { memveil } = await startWithClient();
  const file = (file_data: string) => ({ type: 'file', file: { file_data } });
  const pdf = file(`data:application/pdf;base64,${btoa('%PDF')}`);
  const { messages } = await beginChat(memveil, {
    userId: 'anna',
    knownValues: [{ type: 'PERSON', value: 'zorblat' }],
    messages: [
      {
        role: 'user',
        content: [
          file(`data:application/x-ndjson;charset=utf-8;base64,${btoa('"me@example.org"')}`),
          file('data:text/plain,to%20me%40example.org'),
          pdf,
        ],
      },
      {
        role: 'tool',
        content:
          '{"order": 1234567890123456789, "zorblat": [{"a": "}"}, "me@example.org"], "card": 6205500000000000004}',
      },
    ],
  });
  expect(messages.map(({ content }) => content)).toEqual([
    [
      file(`data:application/x-ndjson;charset=utf-8;base64,${btoa('"[EMAIL_1]"')}`),
      file('data:text/plain,to%20%5BEMAIL_1%5D'),
      pdf,
    ],
    '{"order": 1234567890123456789, "[PERSON_1]": [{"a": "}"}, "[EMAIL_1]"], "card": "[CARD_1]"}',
  ]);
  expect((await memveil.unmask({ userId: 'anna', text: '[CARD_1]' })).text).toBe('6205500000000000004');
});

it('says why a text cannot be masked', async () => {
  const { memveil } = await startWithClient();
  const begin = (content: unknown) =>
    beginChat(memveil, { userId: 'anna', messages: [{ role: 'user', content }] });
  await expect(begin('a'.repeat(100_001))).rejects.toThrow('A user text in the prompt has 100001 characters');
  await expect(
    begin([{ type: 'file', file: { file_data: `data:text/csv;base64,${btoa('caf\xe9;')}` } }]),
  ).rejects.toThrow('A text/csv file in the prompt is not UTF-8');
});

it('passes on a chunk that has no delta', async () => {
  const { chat } = await setUp();
  const chunk = { choices: [{ index: 0, finish_reason: null }] };
  const passed = [];
  for await (const one of chat.finishStream(ReadableStream.from([chunk]))) passed.push(one);
  expect(passed).toEqual([chunk]);
});
