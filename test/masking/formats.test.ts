import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fileWith } from '../support/files.js';
import { startService } from '../support/service.js';

const CASES = readFileSync('test/fixtures/prompt-cases.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const MAIL = 'dermot@fernpost.example';
const IMAGE = 'iVBORw0KGgo'.repeat(40);

it('each case of a message format is masked and stored', async () => {
  const service = await startService();
  const shapes = CASES.filter(({ kind }) => kind === 'shape');
  for (const [i, { messages, hidden, recallable }] of shapes.entries()) {
    const userId = `user-${i}`;
    const replies = [
      await service.post('/mask', { userId, messages }),
      await service.post('/memories', { userId, messages }),
    ];
    expect
      .soft(
        hidden.filter((value) => JSON.stringify(replies).includes(value)),
        recallable,
      )
      .toEqual([]);
    expect.soft(JSON.stringify(await service.list('/memories', { userId }))).toContain(recallable);
  }
  expect(shapes).toHaveLength(11);
});

it('each case of a written token is restored', async () => {
  const service = await startService();
  const restores = CASES.filter(({ kind }) => kind === 'restore');
  for (const [i, { masked, reply, expected, format }] of restores.entries()) {
    await service.mask(masked, { userId: `user-${i}` });
    expect.soft(await service.unmask(reply, { userId: `user-${i}`, format })).toBe(expected);
  }
  expect(restores).toHaveLength(9);
});

/** A message, given the value and its base64; the media in it; and what is stored of it. */
const FORMATS: Record<string, [(mail: string, base64: string) => object, string[], string[]]> = {
  'Responses call': [
    (to) => ({
      type: 'function_call',
      id: 'fc_4155550132',
      call_id: 'call_1',
      name: 'send',
      arguments: `{"to":"${to}"}`,
    }),
    [],
    ['assistant: send({"to":"[EMAIL_1]"})'],
  ],
  'Responses output': [
    (to) => ({ type: 'function_call_output', call_id: 'call_1', output: `Sent to ${to}` }),
    [],
    ['tool: Sent to [EMAIL_1]'],
  ],
  'Responses output of parts': [
    (to) => ({
      type: 'function_call_output',
      call_id: 'c',
      output: [
        { type: 'input_text', text: to },
        { type: 'input_image', image_url: `data:image/png;base64,${IMAGE}` },
      ],
    }),
    ['input_image'],
    ['tool: [EMAIL_1]'],
  ],
  'Responses reasoning': [
    (to) => ({
      type: 'reasoning',
      id: 'rs_1',
      summary: [{ type: 'summary_text', text: to }],
      encrypted_content: IMAGE,
    }),
    [],
    [],
  ],
  'Responses search': [
    (to) => ({
      type: 'web_search_call',
      id: 'ws_1',
      status: 'completed',
      action: { type: 'search', query: to },
    }),
    [],
    [],
  ],
  'Responses files': [
    (to, data) => ({
      role: 'user',
      content: [
        { type: 'input_file', filename: to, file_data: `data:text/csv;base64,${data}` },
        { type: 'input_file', file_id: 'file-1' },
      ],
    }),
    ['input_file'],
    [],
  ],
  'Anthropic result beside words': [
    (to) => ({
      role: 'user',
      content: [
        {
          type: 'tool_result',
          tool_use_id: 't',
          content: [
            { type: 'text', text: `I live in Oslo, ${to}` },
            { type: 'image', source: { type: 'base64', media_type: 'image/png', data: IMAGE } },
          ],
        },
        { type: 'text', text: 'Go on', cache_control: { type: 'ephemeral' } },
      ],
    }),
    ['image'],
    ['tool: I live in Oslo, [EMAIL_1]', 'user: Go on'],
  ],
  'Anthropic documents': [
    (to) => ({
      role: 'user',
      content: [
        { type: 'document', title: to, source: { type: 'content', content: [{ type: 'text', text: to }] } },
        { type: 'document', context: to, source: { type: 'url', url: 'https://example.org/a.pdf' } },
        { type: 'search_result', source: 'crm', title: to, content: [] },
      ],
    }),
    ['document'],
    [],
  ],
  'Anthropic reply': [
    (to) => ({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model: 'claude',
      stop_reason: 'tool_use',
      usage: { input_tokens: 4155550132 },
      content: [
        { type: 'redacted_thinking', data: IMAGE },
        { type: 'text', text: 'Yes', citations: [{ type: 'char_location', cited_text: to }] },
        { type: 'tool_use', id: 't', name: 'find', input: { id: to, type: to, [to]: [to] } },
      ],
    }),
    [],
    ['assistant: Yes\nfind({"id":"[EMAIL_1]","type":"[EMAIL_1]","[EMAIL_1]":["[EMAIL_1]"]})'],
  ],
  'Gemini call': [
    (to) => ({
      role: 'model',
      parts: [
        { text: to, thought: true },
        { functionCall: { name: 'send', args: { to } }, thoughtSignature: IMAGE },
      ],
    }),
    [],
    ['assistant: send({"to":"[EMAIL_1]"})'],
  ],
  'Gemini response': [
    (to, data) => ({
      role: 'user',
      parts: [
        { function_response: { name: 'send', response: { status: to } } },
        { inlineData: { mimeType: 'text/plain', data } },
        { inlineData: { mimeType: 'image/png', data: 'AAAA' } },
        { fileData: { fileUri: 'gs://a/b.pdf' } },
      ],
    }),
    ['inlineData', 'fileData'],
    ['tool: {"status":"[EMAIL_1]"}'],
  ],
  'Gemini with no role': [(to) => ({ parts: [to, { text: 'Thanks' }] }), [], ['user: [EMAIL_1]\nThanks']],
  'LangChain call': [
    (to) => ({
      type: 'ai',
      content: '',
      name: null,
      tool_calls: [{ name: 'send', args: { to }, id: null, type: 'tool_call' }],
      additional_kwargs: { tool_calls: [{ function: { name: 'send', arguments: `{"to":"${to}"}` } }] },
    }),
    [],
    ['assistant: send({"to":"[EMAIL_1]"})'],
  ],
  'LangChain dict': [
    (to) => ({
      type: 'tool',
      data: { type: 'tool', content: 'Done', artifact: { id: to }, tool_call_id: 'c' },
    }),
    [],
    ['tool: Done'],
  ],
  'LangChain constructor': [
    (to) => ({
      lc: 1,
      type: 'constructor',
      id: ['langchain', 'schema', 'messages', 'HumanMessage'],
      kwargs: { content: to },
    }),
    [],
    ['user: [EMAIL_1]'],
  ],
  'AI SDK results': [
    (to, data) => ({
      role: 'tool',
      content: [
        {
          type: 'tool-result',
          toolCallId: 'c',
          toolName: 'read',
          output: { type: 'json', value: { id: to } },
        },
        {
          type: 'tool-result',
          toolCallId: 'd',
          toolName: 'read',
          output: {
            type: 'content',
            value: [
              { type: 'file', mediaType: 'text/plain', data: { type: 'data', data } },
              { type: 'file', mediaType: 'text', data: { type: 'text', text: to } },
              { type: 'file', mediaType: 'image/png', data: { type: 'data', data: IMAGE } },
            ],
          },
        },
      ],
    }),
    ['file'],
    ['tool: {"id":"[EMAIL_1]"}'],
  ],
  'AI SDK interface': [
    (to) => ({
      id: 'm',
      role: 'assistant',
      parts: [
        { type: 'step-start' },
        {
          type: 'tool-sendMail',
          toolCallId: 'c',
          state: 'output-available',
          input: { to },
          output: { type: 'sent', id: to },
        },
      ],
    }),
    [],
    ['assistant: sendMail({"to":"[EMAIL_1]"})', 'tool: {"type":"sent","id":"[EMAIL_1]"}'],
  ],
  'a search result': [
    (to) => ({
      role: 'user',
      content: [
        { type: 'search_result', title: 'CRM', content: [{ type: 'text', text: `I live in Oslo, ${to}` }] },
      ],
    }),
    [],
    [],
  ],
  "a tool's own output": [
    (to) => ({
      role: 'tool',
      content: [{ type: 'tool-result', toolName: 'find', output: { type: 'customer', id: to } }],
    }),
    [],
    ['tool: {"type":"customer","id":"[EMAIL_1]"}'],
  ],
  'a patch': [
    (to) => ({ type: 'apply_patch_call', call_id: 'c', operation: { type: 'update_file', diff: to } }),
    [],
    [],
  ],
  'a spoken reply': [
    (to) => ({ role: 'assistant', audio: { id: 'audio_1', data: IMAGE, transcript: to } }),
    ['audio'],
    [],
  ],
  'an unknown part': [
    (to) => ({
      role: 'user',
      content: [
        {
          type: 'contact',
          id: 'c-4155550132',
          owner_id: to,
          status: to,
          signature: to,
          card: { name: to, lines: [to], photo: IMAGE },
          seen: { [to]: true },
        },
      ],
    }),
    ['contact'],
    [],
  ],
};

it('each format comes back as it was given with only its values masked, and only what was said is stored', async () => {
  const service = await startService();
  for (const [userId, [messageWith, media, stored]] of Object.entries(FORMATS)) {
    const messages = [messageWith(MAIL, btoa(MAIL))];
    const { messages: masked, skipped } = await service.post('/mask', { userId, messages });
    expect
      .soft([masked, skipped.map(({ type }) => type)], userId)
      .toEqual([[messageWith('[EMAIL_1]', btoa('[EMAIL_1]'))], media]);
    const { memories, facts } = await service.post('/memories', { userId, messages });
    expect
      .soft(
        memories.map(({ role, text }) => `${role}: ${text}`),
        userId,
      )
      .toEqual(stored);
    expect.soft(JSON.stringify(facts), userId).not.toContain('Oslo');
  }
});

it('a message with a result and words is stored once under its source id, and what is left out is named', async () => {
  const service = await startService();
  const content = [
    { type: 'tool_result', tool_use_id: 't', content: 'Booked' },
    { type: 'document', source: { type: 'text', data: 'A lease' } },
    { type: 'text', text: 'Thanks' },
  ];
  const write = () => service.post('/memories', { messages: [{ role: 'user', content, sourceId: 'm-1' }] });
  const [first, second] = [await write(), await write()];
  expect([first.memories.map(({ sourceId }) => sourceId), first.skipped, second.memories]).toEqual([
    ['m-1/tool', 'm-1'],
    [{ message: 0, type: 'document' }],
    first.memories,
  ]);
});

describe('JSON stays valid', () => {
  it('when a number is masked, in a result, in arguments or in a text', async () => {
    const service = await startService();
    const json = '{"phone":4155550132}';
    const { messages } = await service.post('/mask', {
      messages: [
        { role: 'tool', content: json },
        { role: 'assistant', content: json, tool_calls: [{ function: { name: 'ring', arguments: json } }] },
        { role: 'assistant', content: [{ type: 'tool_use', name: 'ring', input: JSON.parse(json) }] },
      ],
    });
    const masked = '{"phone":"[PHONE_1]"}';
    expect([
      messages[0].content,
      messages[1].content,
      messages[1].tool_calls[0].function.arguments,
      JSON.stringify(messages[2].content[0].input),
      await service.mask(json),
    ]).toEqual(Array(5).fill(masked));
    expect(await service.unmask(`[${masked},{"n":[PHONE_1]}]`, { format: 'json' })).toBe(
      '[{"phone":"4155550132"},{"n":"4155550132"}]',
    );
  });

  it('when a value is known by another field, or a secret runs into the next', async () => {
    const service = await startService();
    const masked = async (content: string) =>
      (await service.post('/mask', { messages: [{ role: 'tool', content }] })).messages[0].content;
    expect(await masked('{"password":null,"is_new":true}')).toBe('{"password":null,"is_new":true}');
    expect(await masked('{"label":"SSN","value":"078051120"}')).toBe('{"label":"SSN","value":"[SSN_1]"}');
    expect(await masked(`{"cvv":123,"exp":"12/27","to":"${MAIL}"}`)).toBe(
      '{"cvv":"[SECRET_1]","exp":"12/27","to":"[EMAIL_1]"}',
    );
  });

  it('whatever its strings hold, and restoring gives them back', async () => {
    const service = await startService();
    const pieces = fc.constantFrom(
      MAIL,
      'Anna Keller',
      '14 Larch Road',
      'Bristol BS1 4QA',
      '020 7946 0958',
      'phone',
      'name',
      ...Array.from('"\\\n\b ,é😀'),
    );
    const text = fc.array(pieces, { maxLength: 5 }).map((some) => some.join(''));
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.dictionary(text, fc.oneof(text, fc.array(text)), { noNullPrototype: true }), {
          maxLength: 3,
        }),
        async (data) => {
          const masked = await service.mask(JSON.stringify(data));
          expect(JSON.parse(masked)).toHaveLength(data.length);
          expect(JSON.parse(await service.unmask(masked, { format: 'json' }))).toEqual(data);
        },
      ),
      { seed: 1, numRuns: Number(process.env.RUNS ?? 60) },
    );
  });

  it('when a value holds escapes, and each span points to its value', async () => {
    const service = await startService();
    const content = String.raw`{"note":"caf\u00e9\n","to":"d\u0065rmot@fernpost.example"}`;
    const input = { to: ['x', MAIL], [MAIL]: 1 };
    const { spans } = await service.post('/mask', {
      messages: [
        { role: 'tool', content },
        { role: 'assistant', content: [{ type: 'tool_use', name: 'send', input }] },
      ],
    });
    const whole = { start: 0, end: MAIL.length, type: 'EMAIL', token: '[EMAIL_1]', message: 1 };
    expect([content.slice(spans[0].start, spans[0].end), spans.slice(1)]).toEqual([
      String.raw`d\u0065rmot@fernpost.example`,
      [
        { ...whole, path: 'content.0.input.to.1' },
        { ...whole, path: `content.0.input.${MAIL}`, inKey: true },
      ],
    ]);
    expect(await service.unmask('[EMAIL_1]')).toBe(MAIL);
  });
});

it('refuses a part that is too long, and a message of too many fields', async () => {
  const service = await startService();
  for (const [part, reason] of [
    [{ type: 'tool_result', content: 'a '.repeat(500_001) }, 'at most 1000000'],
    [{ type: 'list', items: Array(50_001).fill(0) }, 'at most 50000'],
  ] as const)
    expect(
      (await service.call('POST', '/mask', { userId: 'anna', messages: [{ role: 'user', content: [part] }] }))
        .body,
    ).toMatchObject({ status: 400, detail: expect.stringContaining(reason) });
});

it('a tenant can have media refused, and a text file that is not UTF-8 is always refused', async () => {
  const service = await startService({
    environment: { MEMVEIL_POLICY_FILE: fileWith('all: {media: refuse}') },
  });
  const send = async (url: string) =>
    (
      await service.call('POST', '/mask', {
        userId: 'anna',
        messages: [{ role: 'user', content: [{ type: 'file', file: { file_data: url } }] }],
      })
    ).body;
  expect([
    await send('data:application/pdf;base64,AAAA'),
    await send(`data:text/csv;base64,${btoa('caf\xe9;')}`),
    await send('data:text/csv,a'),
  ]).toMatchObject([
    { status: 422, code: 'media_refused' },
    { status: 400, detail: expect.stringContaining('not UTF-8') },
    { skipped: [] },
  ]);
});

describe('text that only looked like a token', () => {
  it('never comes to stand for a value', async () => {
    const service = await startService();
    expect(await service.mask(`email_1 = "${MAIL}"`)).toBe('email_1 = "[EMAIL_2]"');
    expect(await service.unmask('email_1, EMAIL_1, email_2')).toBe(`email_1, EMAIL_1, ${MAIL}`);
  });

  it('stays as it was when its token is live, also after a restart, and for that user alone', async () => {
    const first = await startService();
    for (const userId of ['anna', 'ben']) await first.mask(MAIL, { userId });
    await first.mask('Rename email_1');
    await first.post('/mask', { messages: [{ role: 'assistant', content: 'Sent to EMAIL_1' }] });
    await first.close();
    const service = await startService({ dataDir: first.dataDir });
    const reply = 'email_1, EMAIL_1, [EMAIL_1]';
    expect([
      await service.unmask(reply),
      await service.unmask(reply, { userId: 'ben' }),
      await service.unmask(reply, { userId: 'cleo' }),
    ]).toEqual([`email_1, ${MAIL}, ${MAIL}`, `${MAIL}, ${MAIL}, ${MAIL}`, reply]);
  });
});

it('a restored value is masked when it comes back, even if it is an everyday word', async () => {
  const service = await startService();
  const contents = [
    'My name is Will, password: sunshine',
    'Will, I will try sunshine',
    'Will the sunshine last?',
  ];
  const { messages } = await service.post('/mask', {
    messages: contents.map((content, i) => ({ role: i === 1 ? 'assistant' : 'user', content })),
  });
  expect(messages.slice(1).map(({ content }) => content)).toEqual([
    '[PERSON_1], I will try [SECRET_1]',
    contents[2],
  ]);
});

it('a transcript that is sent again follows what was learnt and unlearnt meanwhile', async () => {
  const service = await startService();
  const earlier = { role: 'user', content: `ask zorblat or ${MAIL}, password: Wq7-zz81x` };
  const send = async (more: object[], rest = {}) =>
    (await service.post('/mask', { messages: [earlier, ...more], ...rest })).messages.map(
      ({ content }) => content,
    );
  expect(await send([])).toEqual(['ask zorblat or [EMAIL_1], password: [SECRET_1]']);
  expect(
    await send([{ role: 'assistant', content: 'I typed Wq7-zz81x' }], { knownValues: ['zorblat'] }),
  ).toEqual(['ask [PERSON_1] or [EMAIL_1], password: [SECRET_1]', 'I typed [SECRET_1]']);
  await service.post('/unlearn', { value: 'zorblat' });
  expect(await send([])).toEqual(['ask zorblat or [EMAIL_1], password: [SECRET_1]']);
});
