import * as ai6 from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import * as ai7 from 'ai7';
import { MockLanguageModelV4 } from 'ai7/test';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { memveilMiddleware } from '../../src/client/ai-sdk/index.js';
import { startWithClient } from '../support/memveil.js';

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const reasonFor = (parts) => ({
  unified: parts.some(({ type }) => type === 'tool-call') ? 'tool-calls' : 'stop',
});
const says = (text: string) => [{ type: 'text', text }];
const calls = (input: string) => [{ type: 'tool-call', toolCallId: 'c1', toolName: 'send', input }];

const VERSIONS = [
  {
    version: 6,
    sdk: ai6,
    MockModel: MockLanguageModelV3,
    fileOf: (mediaType: string, data: string) => ({ type: 'file-data', mediaType, data }),
  },
  {
    version: 7,
    sdk: ai7 as unknown as typeof ai6,
    MockModel: MockLanguageModelV4 as unknown as typeof MockLanguageModelV3,
    fileOf: (mediaType: string, data: string) => ({ type: 'file', mediaType, data: { type: 'data', data } }),
  },
];

describe.each(VERSIONS)('with version $version', ({ sdk, MockModel, fileOf }) => {
  const { generateText, Output, simulateReadableStream, stepCountIs, streamText, tool, wrapLanguageModel } =
    sdk;

  /** A model that gives these replies in turn, behind the middleware. A streamed reply comes a character at a time. */
  async function setUp(replies: object[][], options = {}) {
    const world = await startWithClient();
    const inner = new MockModel({
      doGenerate: async () =>
        ({ content: replies[0], finishReason: reasonFor(replies.shift()), usage, warnings: [] }) as never,
      async doStream() {
        const reply = replies.shift();
        const chunks = reply.flatMap((part: Record<string, string>) => {
          const [kind, id] = [part.type === 'text' ? 'text' : 'tool-input', 'c1'];
          const deltas = Array.from(part.text ?? part.input, (delta) => ({
            type: `${kind}-delta`,
            id,
            delta,
          }));
          return [
            { type: `${kind}-start`, id, toolName: 'send' },
            ...deltas,
            { type: `${kind}-end`, id },
            ...(kind === 'text' ? [] : [part]),
          ];
        });
        return {
          stream: simulateReadableStream({
            chunks: [...chunks, { type: 'finish', finishReason: reasonFor(reply), usage }],
            initialDelayInMs: null,
            chunkDelayInMs: null,
          }),
        } as never;
      },
    });
    const model = wrapLanguageModel({
      model: inner,
      middleware: memveilMiddleware(world.memveil, { userId: 'anna', ...options }),
    });
    const seen = () => JSON.stringify([...inner.doGenerateCalls, ...inner.doStreamCalls]);
    const stored = async (userId = 'anna') =>
      (await world.service.list('/memories', { userId })).map(({ role, text }) => `${role}: ${text}`);
    return { ...world, inner, model, seen, stored };
  }

  it('masks the prompt, restores the reply, stores both sides, and recalls them in the next call', async () => {
    const { model, inner, seen, stored } = await setUp([
      says('Noted, [PERSON_1].'),
      says('To [EMAIL_1], not [EMAIL_9].'),
    ]);
    const first = await generateText({
      model,
      prompt: 'My name is Anna Keller. Send the invoice to me@example.org',
    });
    expect([first.text, await stored()]).toEqual([
      'Noted, Anna Keller.',
      ['user: My name is [PERSON_1]. Send the invoice to [EMAIL_1]', 'assistant: Noted, [PERSON_1].'],
    ]);

    const second = await generateText({
      model,
      system: 'Be brief.',
      prompt: 'Where did I ask you to send the invoice?',
    });
    expect([second.text, inner.doGenerateCalls[1].prompt]).toMatchObject([
      'To me@example.org, not [EMAIL_9].',
      [
        { content: 'Be brief.' },
        { role: 'system', content: expect.stringContaining('Send the invoice to [EMAIL_1]') },
        { role: 'user' },
      ],
    ]);
    expect(seen()).not.toMatch(/Anna|Keller|example\.org/);
  });

  it.each([generateText, streamText])(
    'gives a tool real values, escaped, and masks what it returns (%#)',
    async (run) => {
      const { model, seen, stored } = await setUp(
        [calls('{"to":"[EMAIL_1]","password":"[SECRET_1]"}'), says('Sent. Call [PHONE_1] [sic')],
        { sessionId: 'chat' },
      );
      const execute = vi.fn(async () => ({
        phone: 2079460958,
        contacts: { 'other@example.org': 'Call\nthird@example.org' },
        count: 3,
      }));
      const result = await run({
        model,
        tools: { send: tool({ inputSchema: z.object({ to: z.string(), password: z.string() }), execute }) },
        stopWhen: stepCountIs(2),
        prompt: 'Mail me@example.org, password: tr0ub"4\\dor',
      });
      expect([await result.text, execute.mock.calls[0].at(0)]).toEqual([
        'Sent. Call 2079460958 [sic',
        { to: 'me@example.org', password: 'tr0ub"4\\dor' },
      ]);
      expect([/example\.org|tr0ub|20794/.test(seen()), seen().includes('"count":3')]).toEqual([false, true]);
      expect(await stored()).toEqual([
        'user: Mail [EMAIL_1], password: [SECRET_1]',
        'assistant: Sent. Call [PHONE_1] [sic',
      ]);
    },
  );

  it('restores a token that is split across chunks, and holds back only what may be one', async () => {
    const { model } = await setUp([says('Hi [EMAIL_1] [x')]);
    const chunks = [];
    for await (const chunk of streamText({ model, prompt: 'I am me@example.org' }).textStream)
      chunks.push(chunk);
    expect(chunks).toEqual(['Hi', ' ', 'me@example.org ', '[x']);
  });

  it('escapes values in structured output, and masks a text file', async () => {
    const { model, inner } = await setUp([says('{"secret":"[SECRET_1]"}')]);
    const file = {
      type: 'file',
      mediaType: 'text/plain',
      filename: 'me@example.org.txt',
      data: new TextEncoder().encode('From me@example.org'),
    } as const;
    const { output } = await generateText({
      model,
      output: Output.object({ schema: z.object({ secret: z.string() }) }),
      messages: [{ role: 'user', content: [{ type: 'text', text: 'password: tr0ub"4dor' }, file] }],
    });
    const sent = inner.doGenerateCalls[0].prompt[0].content[1] as typeof file;
    expect([output, sent.filename, new TextDecoder().decode(sent.data['data'] ?? sent.data)]).toEqual([
      { secret: 'tr0ub"4dor' },
      expect.not.stringContaining('@'),
      expect.stringMatching(/^From \[EMAIL_\d\]$/),
    ]);
  });

  it.each([generateText, streamText])(
    'fails before the model is called when masking is unreachable (%#)',
    async (run) => {
      const { service, model, seen } = await setUp([says('Hello')]);
      service.down.add('ledger');
      await expect(
        (async () => (await run({ model, prompt: 'I am me@example.org', onError: () => {} })).text)(),
      ).rejects.toThrow();
      expect(seen()).toBe('[]');
    },
  );

  it("takes a call's own user, stores nothing for a suppressed one, and keeps the reply when storing fails", async () => {
    const onStoreError = vi.fn();
    const { service, memveil, model, seen, stored } = await setUp([says('Hi [EMAIL_900001]'), says('Fine')], {
      onStoreError,
    });
    await service.post('/erasures', { userId: 'ben', suppress: true });
    const { text } = await generateText({
      model,
      prompt: 'I am ben@example.org',
      providerOptions: { memveil: { userId: 'ben' } },
    });
    expect([
      text,
      await stored('ben'),
      await stored(),
      onStoreError.mock.calls,
      seen().includes('ben'),
    ]).toEqual(['Hi ben@example.org', [], [], [], false]);

    vi.spyOn(memveil, 'remember').mockRejectedValue('down');
    expect([(await generateText({ model, prompt: 'Hello' })).text, onStoreError.mock.calls]).toEqual([
      'Fine',
      [['down']],
    ]);
  });

  it("keeps one user's known values and session out of a call for another", async () => {
    const { model, service } = await setUp([says('Hello.')], {
      sessionId: 'annas-chat',
      knownValues: [{ type: 'EMAIL', value: 'anna@example.org' }],
    });
    await generateText({
      model,
      prompt: 'The boiler is noisy',
      providerOptions: { memveil: { userId: 'ben' } },
    });
    const exported = JSON.stringify(await service.export({ userId: 'ben' }));
    expect([exported.includes('boiler'), exported.includes('anna')]).toEqual([true, false]);
  });

  it("masks a text file in a tool's result, and reports an image", async () => {
    const onMedia = vi.fn();
    const { model, seen } = await setUp([calls('{}'), says('Read')], { onMedia });
    const value = [fileOf('text/csv', btoa('to,me@example.org')), fileOf('image/png', 'AAAA')];
    const send = tool({
      inputSchema: z.object({}),
      execute: async () => '',
      toModelOutput: () => ({ type: 'content', value }) as never,
    });
    await generateText({ model, tools: { send }, stopWhen: stepCountIs(2), prompt: 'Read it' });
    expect([
      seen().includes(btoa('to,[EMAIL_1]')),
      seen().includes(btoa('to,me@example.org')),
      onMedia.mock.calls,
    ]).toEqual([true, false, [[[value[1].type]]]]);
  });
});
