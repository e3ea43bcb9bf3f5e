/** The same conversations through each of the proxy's routes, whole and streamed. */
import { describe, expect, it } from 'vitest';
import { ROOT_KEY } from '../support/client.js';
import { startProxy, USER } from '../support/proxy.js';

const SCHEMA = {
  type: 'object',
  properties: { to: { type: 'string', enum: ['boss@example.org'] } },
  required: ['to'],
} as const;
const TOOL = { name: 'send', description: 'Mails boss@example.org' };
const SYSTEM = `You help ${USER}, whose phone is +44 7700 900123.`;

/** Each sends a transcript, adds the reply and its tools' results to it, and returns the text and the calls' arguments. */
const ROUTES = {
  async chat({ openai }, transcript, stream: boolean, json = false) {
    const request = {
      model: 'm',
      user: USER,
      tools: [{ type: 'function', function: { ...TOOL, parameters: SCHEMA } }],
      messages: [{ role: 'system', content: SYSTEM }, ...transcript],
      ...(json && { response_format: { type: 'json_object' } }),
    };
    const { choices, usage } = await (stream
      ? openai.chat.completions.stream(request).finalChatCompletion()
      : openai.chat.completions.create(request));
    const { content, tool_calls = [] } = choices[0].message;
    transcript.push(
      choices[0].message,
      ...tool_calls.map(({ id, function: called }) => ({
        role: 'tool',
        tool_call_id: id,
        content: called.arguments,
      })),
    );
    return {
      text: content,
      calls: tool_calls.map((call) => JSON.parse(call.function.arguments)),
      used: usage.prompt_tokens,
    };
  },

  async responses({ openai }, transcript, stream: boolean, json = false) {
    const request = {
      model: 'm',
      safety_identifier: USER,
      prompt_cache_key: USER,
      instructions: SYSTEM,
      tools: [{ type: 'function', ...TOOL, parameters: SCHEMA }],
      input: [...transcript],
      ...(json && { text: { format: { type: 'json_object' } } }),
    };
    const events = [];
    const reply = await (stream
      ? openai.responses
          .stream(request)
          .on('event', (event) => events.push(event))
          .finalResponse()
      : openai.responses.create(request));
    const calls = reply.output.filter(({ type }) => type === 'function_call');
    const text = reply.output.find(({ type }) => type === 'message').content[0].text;
    if (stream) {
      const whole = text + calls.map((call) => call.arguments).join('');
      expect(events.map(({ delta }) => delta).join('')).toBe(whole);
      expect(events.map((event) => event.text ?? event.arguments).join('')).toBe(whole);
      expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
    }
    transcript.push(
      ...reply.output,
      ...calls.map((call) => ({
        type: 'function_call_output',
        call_id: call.call_id,
        output: call.arguments,
      })),
    );
    return { text, calls: calls.map((call) => JSON.parse(call.arguments)), used: reply.usage.input_tokens };
  },

  async anthropic({ anthropic }, transcript, stream: boolean, json = false) {
    const request = {
      model: 'm',
      max_tokens: 99,
      metadata: { user_id: USER },
      system: [{ type: 'text', text: SYSTEM }],
      tools: [{ ...TOOL, input_schema: SCHEMA }],
      messages: [...transcript],
      ...(json && { output_config: { format: { type: 'json_schema', schema: SCHEMA } } }),
    };
    const { content, usage } = await (stream
      ? anthropic.messages.stream(request).finalMessage()
      : anthropic.messages.create(request));
    const calls = content.filter(({ type }) => type === 'tool_use');
    transcript.push({ role: 'assistant', content });
    if (calls.length > 0)
      transcript.push({
        role: 'user',
        content: calls.map(({ id, input }) => ({
          type: 'tool_result',
          tool_use_id: id,
          content: JSON.stringify(input),
        })),
      });
    return {
      text: content.find(({ type }) => type === 'text').text,
      calls: calls.map(({ input }) => input),
      used: usage.input_tokens,
    };
  },
};

const says = (content: string) => ({ role: 'user', content });
const transcriptOf = (request) => request.messages ?? request.input;

describe.each(Object.entries(ROUTES))('%s', (_name, send) => {
  it.each([false, true])(
    'masks, recalls, restores and stores a conversation with tools (streamed: %s)',
    async (stream) => {
      const proxy = await startProxy();
      const { upstream, stored } = proxy;
      const transcript = [says('The boiler invoice goes to anna@example.org, password: tr0ub"4\\dor')];
      upstream.says = {
        text: 'Mailing <email_2>',
        thinking: 'They mean [EMAIL_2]',
        calls: ['{"to":"[EMAIL_2]","password":"[SECRET_1]"}', '{"to":"EMAIL_1"}'],
      };
      expect(await send(proxy, transcript, stream)).toEqual({
        text: 'Mailing anna@example.org',
        calls: [{ to: 'anna@example.org', password: 'tr0ub"4\\dor' }, { to: 'boss@example.org' }],
        used: 11,
      });

      upstream.says = { text: 'Sent to [EMAIL_2] [sic' };
      const retried = [...transcript];
      expect((await send(proxy, transcript, stream)).text).toBe('Sent to anna@example.org [sic');
      await send(proxy, retried, stream);
      transcript.push(says('Thank you'));
      upstream.says = { text: 'Welcome' };
      await send(proxy, transcript, stream);
      expect(await stored()).toEqual([
        'user: The boiler invoice goes to [EMAIL_2], password: [SECRET_1]',
        'assistant: Mailing [EMAIL_2]',
        'assistant: Sent to [EMAIL_2] [sic',
        'user: Thank you',
        'assistant: Welcome',
      ]);

      upstream.says = { text: 'To [EMAIL_2], not [EMAIL_9]' };
      expect((await send(proxy, [says('Where did I say the boiler invoice goes?')], stream)).text).toBe(
        'To anna@example.org, not [EMAIL_9]',
      );
      expect(JSON.stringify(transcriptOf(upstream.last()).at(-1))).toMatch(
        /invoice goes\?.*<memory>.*goes to \[EMAIL_2\], password: \[SECRET\]/,
      );
      expect(JSON.stringify(upstream.heard)).not.toMatch(
        new RegExp(`example\\.org|900123|tr0ub|${USER}|${ROOT_KEY}`),
      );
      expect(upstream.heard.map(({ headers }) => headers.authorization ?? headers['x-api-key'])).toEqual(
        Array(5).fill(expect.stringMatching(/^Bearer openai-key$|^anthropic-key$/)),
      );
    },
  );

  it('restores a stream that is cut at any position, and keeps structured output valid', async () => {
    const proxy = await startProxy();
    const json = '["[SECRET_1]","<EMAIL_2>"]';
    proxy.upstream.says = { text: json, calls: [`{"to":${json}}`] };
    const to = ['a"b\\c-77', 'anna@example.org'];
    for (let at = 1; at < json.length + 7; at++) {
      proxy.upstream.cut = (text) => [text.slice(0, at), text.slice(at)].filter(Boolean);
      const { text, calls } = await send(proxy, [says('anna@example.org, password: a"b\\c-77')], true, true);
      expect([JSON.parse(text), calls]).toEqual([to, [{ to }]]);
    }
  });

  it('begins each request as the one before it began, so that a prompt cache stays warm', async () => {
    const proxy = await startProxy();
    const transcript = [];
    for (const text of [
      'My boiler is noisy, write to anna@example.org',
      'What did I say about my boiler? Ring 020 7946 0958',
      'And the boiler?',
    ]) {
      transcript.push(says(text));
      proxy.upstream.says = { text: 'Noted, [EMAIL_2]' };
      await send(proxy, transcript, false);
    }
    const [second, third] = proxy.upstream.heard.slice(1).map(({ body }) => body);
    const prefix = transcriptOf(second).slice(0, -1);
    expect(JSON.stringify(transcriptOf(second).at(-1))).toContain('<memory>');
    expect({ ...third, messages: undefined, input: transcriptOf(third).slice(0, prefix.length) }).toEqual({
      ...second,
      messages: undefined,
      input: prefix,
    });
  });
});
