import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { startService } from '../support/service.js';
import { entriesIn, importInto, jsonLines, saidTo } from './support.js';

const ANNA = { user: 'anna' };

async function imported(content: string) {
  const service = await startService();
  const summary = await importInto(service, content, ANNA);
  return { service, summary, said: await saidTo(service) };
}

/** Like `imported`, but starts no service. */
async function read(content: string) {
  const summary = await importInto({ services: null }, content, { ...ANNA, dryRun: true });
  const messages = entriesIn(content, ANNA).flatMap((entry) => ('message' in entry ? entry.message : []));
  return {
    summary,
    messages,
    said: messages.map((message) => `${message.role}: ${String(message.content)}`),
  };
}

it.each([
  [
    'chatgpt.json',
    [
      'user: I live in Ghent and my kiln trips the fuse',
      'assistant: Try a circuit of its own.',
      'user: Mail the hive plan to ottilie@fernpost.example',
      'assistant: Here is the hive plan.',
    ],
    { sessionId: 'c-1', sourceId: 'a', at: '2026-03-02T10:00:01.200Z' },
  ],
  [
    'claude.json',
    [
      'user: I work at Fernhollow and need a rota',
      'assistant: Here is a rota.',
      'user: Ring +44 7700 900123 about the oven',
      'assistant: I cannot place calls.',
    ],
    { sessionId: 'k-1', sourceId: 'm-1', at: '2026-03-02T10:00:01.120Z' },
  ],
  [
    'claude-code.jsonl',
    ['user: Rename the gizmo module', 'assistant: Renamed.', 'user: Now run the linter'],
    { sessionId: 'sess-1', sourceId: 't-1', at: '2026-03-02T10:00:01.000Z' },
  ],
  ['langchain.json', ['user: I live in Ghent', 'assistant: Noted.'], { sessionId: null }],
  [
    'zep-v2.json',
    ['user: I live in Ghent', 'assistant: I love sailing. Ghent is noted.'],
    { name: '[PERSON_1]', sourceId: 'z-1', at: '2026-03-02T10:00:01.000Z' },
  ],
])('stores what was said in %s, and only once', async (name, expected, first) => {
  const content = readFileSync(`test/fixtures/exports/${name}`, 'utf8');
  const { service, summary, said } = await imported(content);
  expect([said, summary.rejected]).toEqual([expected, 0]);
  expect((await service.list('/memories'))[0]).toMatchObject(first);
  const again = await importInto(service, content, ANNA);
  expect([again.imported, again.existing]).toEqual([{}, { memory: expected.length }]);
});

describe('ChatGPT', () => {
  const message = (role: string, content: unknown, more = {}) => ({
    author: { role },
    content: typeof content === 'string' ? { content_type: 'text', parts: [content] } : content,
    recipient: 'all',
    ...more,
  });
  /** Each message follows the one before it, unless it names a parent. */
  function conversation(messages, current: string | null = `n${messages.length - 1}`) {
    const nodes = messages.map(({ parent, ...own }, i) => [
      `n${i}`,
      { parent: parent ?? (i === 0 ? null : `n${i - 1}`), message: { create_time: 1772445600 + i, ...own } },
    ]);
    return { id: 'c', current_node: current, mapping: Object.fromEntries(nodes.toReversed()) };
  }
  const EDITED = [
    message('assistant', 'Where do you live?'),
    message('user', 'I live in Lyon'),
    message('user', 'I live in Ghent', { parent: 'n0' }),
  ];

  it.each([
    ['the branch that is shown', 'n1', 'Lyon'],
    ['the newest branch if none is named', null, 'Ghent'],
    ['the newest branch if the named one is gone', 'gone', 'Ghent'],
  ])('takes %s', async (_case, current, city) => {
    const { said, summary } = await read(JSON.stringify([conversation(EDITED, current)]));
    expect(said).toEqual(['assistant: Where do you live?', `user: I live in ${city}`]);
    expect(summary.skipped).toEqual({ 'replaced message': 1 });
  });

  it('adds only the new messages of a later export', async () => {
    const { service } = await imported(JSON.stringify([conversation(EDITED.slice(0, 2))]));
    expect(await importInto(service, JSON.stringify(conversation(EDITED), null, 1), ANNA)).toMatchObject({
      imported: { memory: 1 },
      existing: { memory: 1 },
    });
  });

  it('leaves out and counts all that nobody said', async () => {
    const image = { content_type: 'image_asset_pointer', asset_pointer: 'sediment://file_1' };
    const heard = { content_type: 'audio_transcription', text: 'What is this plant?' };
    const { said, summary, messages } = await read(
      jsonLines([
        conversation([
          message('system', 'Be brief'),
          message('user', { content_type: 'user_editable_context', user_profile: 'I live in Oslo' }),
          message('user', 'I live in Bern', { metadata: { is_visually_hidden_from_conversation: true } }),
          message('user', { content_type: 'multimodal_text', parts: [image] }),
          message('user', { content_type: 'multimodal_text', parts: [image, heard, 'It is tall.'] }),
          message('assistant', { content_type: 'thoughts', thoughts: [{ content: 'A fern?' }] }),
          message('assistant', 'Likes plants', { recipient: 'bio' }),
          message('assistant', { content_type: 'code', text: 'search("fern")' }),
          message('tool', 'I live in Rome'),
          message('assistant', ''),
          message('assistant', 'A fern.', { create_time: null }),
        ]),
      ]),
    );
    expect(said).toEqual(['user: What is this plant?\nIt is tall.', 'assistant: A fern.']);
    expect(summary.skipped).toEqual({
      'system message': 1,
      'hidden message': 2,
      'media message': 1,
      thought: 1,
      'tool message': 3,
      'empty message': 1,
    });
    expect(summary.notes).toEqual([expect.stringMatching(/attachments.* left out: 1/)]);
    expect(messages[1].at).toBe('2026-03-02T10:00:09.000Z');
  });

  it('removes citation markers, and keeps the names that they stand for', async () => {
    const reply =
      'Visit \ue200entity\ue202["city","Ghent","Belgium"]\ue201. \ue200cite\ue202turn0search1\ue201 \ue203It is old\ue204【4:0†source】, 【really】. \ue200cite\ue202turn0';
    const { said } = await read(JSON.stringify([conversation([message('assistant', reply)])]));
    expect(said).toEqual(['assistant: Visit Ghent. It is old, 【really】.']);
  });

  it('ends at a circle of parents, and rejects an unknown author', async () => {
    const circle = conversation([message('user', 'Hello', { parent: 'n1' }), message('critic', 'Hm')]);
    const { said, summary } = await read(JSON.stringify([circle]));
    expect([said, summary.problems]).toMatchObject([
      ['user: Hello'],
      [{ reason: expect.stringMatching(/^role/) }],
    ]);
  });
});

describe('Claude', () => {
  const ROOT = '00000000-0000-4000-8000-000000000000';
  const text = (words: string) => ({ type: 'text', text: words, citations: [{ title: 'A page' }] });
  const conversation = (messages: object[], more = {}) => ({
    uuid: 'k',
    ...more,
    chat_messages: messages.map((own, i) => ({
      uuid: `m${i}`,
      sender: i % 2 === 0 ? 'human' : 'assistant',
      text: `text ${i}`,
      created_at: `2026-03-02T10:00:0${i}Z`,
      ...own,
    })),
  });

  it.each([
    ['an edited first message', [ROOT, 'm0', ROOT, 'm2'], undefined, [2, 3]],
    ['an edited later message', [null, 'm0', 'm1', 'm2', 'm1', 'm4'], undefined, [0, 1, 4, 5]],
    ['a named branch', [ROOT, 'm0', ROOT, 'm2'], 'm1', [0, 1]],
    ['no links', [null, null, null, null], undefined, [0, 1, 2, 3]],
    ['links only in its later part', [ROOT, ROOT, 'm1', 'm2'], undefined, [0, 1, 2, 3]],
  ])('takes the shown messages of a conversation with %s', async (_case, parents, leaf, shown) => {
    const messages = parents.map((parent) => ({ parent_message_uuid: parent }));
    const { said } = await read(
      JSON.stringify([conversation(messages, { current_leaf_message_uuid: leaf })]),
    );
    expect(said.map((line) => Number(line.at(-1)))).toEqual(shown);
  });

  it('prefers the blocks to the text, and leaves out thinking, tools and attachments', async () => {
    const thinking = { type: 'thinking', thinking: 'Hm', summaries: [{ summary: 'Pondered' }] };
    const call = { type: 'tool_use', name: 'search', input: { query: 'rota' }, message: 'Searching' };
    const result = { type: 'tool_result', name: 'search', content: [text('I live in Rome')] };
    const { said, summary } = await read(
      JSON.stringify([
        conversation([
          { content: [text('Read this')], attachments: [{ extracted_content: 'I live in Oslo' }] },
          { content: [thinking, text('One.'), call, result, text('Two.')] },
          { text: '', content: [], files: [{ file_name: 'a.png' }] },
          { content: [thinking] },
          { content: [text('')] },
          { text: 'Done.\n```\nThis block is not supported on your current device yet.\n```\n' },
        ]),
        conversation([], { account: { uuid: 'other' } }),
      ]),
    );
    expect(said).toEqual(['user: Read this', 'assistant: One.\nTwo.', 'user: text 4', 'assistant: Done.']);
    expect(summary.skipped).toEqual({ 'media message': 1, thought: 1 });
  });

  it('warns of an export of several accounts', async () => {
    const both = ['a', 'b'].map((uuid) => conversation([{}], { uuid, account: { uuid } }));
    expect((await read(JSON.stringify(both))).summary.notes).toEqual([
      expect.stringContaining('several accounts'),
    ]);
  });
});

describe('Claude Code', () => {
  const user = (content: unknown, more = {}) => ({
    type: 'user',
    message: { role: 'user', content },
    ...more,
  });
  const reply = (id: string, block: object, more = {}) => ({
    type: 'assistant',
    message: { id, role: 'assistant', content: [block], ...more },
  });
  const text = (words: string) => ({ type: 'text', text: words });
  const queued = (prompt: string, commandMode: string) => ({
    type: 'attachment',
    attachment: { type: 'queued_command', prompt, commandMode },
  });
  const LINES = [
    { type: 'a-type-of-the-future', content: 'I live in Oslo' },
    { type: 'queue-operation', operation: 'enqueue', content: 'Fix the build' },
    { type: 'summary', summary: 'A build', leafUuid: 'u1' },
    user('I live in Oslo', { isMeta: true }),
    user('I live in Oslo', { isCompactSummary: true }),
    user('I live in Oslo', { isSidechain: true }),
    user('<command-name>/model</command-name>\n  <command-args>opus</command-args>'),
    user('<local-command-stdout>I live in Oslo</local-command-stdout>'),
    user([
      text('<ide_opened_file>a.ts</ide_opened_file>'),
      text('Fix the build<system-reminder>Be\nbrief</system-reminder>'),
    ]),
    reply('r1', { type: 'thinking', thinking: 'Hm', signature: 'abc' }),
    reply('r1', text('Looking.')),
    reply('r1', { type: 'tool_use', id: 't', name: 'Bash', input: { command: 'make' } }),
    user([{ type: 'tool_result', tool_use_id: 't', content: 'I live in Oslo' }]),
    reply('r1', text('Still looking.')),
    queued('<task-notification>done</task-notification>', 'task-notification'),
    queued('And the tests', 'prompt'),
    reply('r2', text('Fixed.')),
    user([text('[Request interrupted by user for tool use]')]),
    reply('r3', text('No response requested.'), { model: '<synthetic>' }),
    user('Why is <system-reminder> in my <b>logs</b>?\n<system-reminder>Be brief</system-reminder>'),
  ].map((line, i) => ({ uuid: `u${i}`, sessionId: 's', timestamp: 1772445600 + i, ...line }));

  it.each([
    ['JSON lines', jsonLines(LINES)],
    ['a list', JSON.stringify(LINES)],
  ])('stores only what was typed and answered, from %s', async (_form, content) => {
    const { said, summary } = await read(content);
    expect(said).toEqual([
      'user: Fix the build',
      'assistant: Looking.\nStill looking.',
      'user: And the tests',
      'assistant: Fixed.',
      'user: Why is <system-reminder> in my <b>logs</b>?',
    ]);
    expect(summary.skipped).toEqual({
      'system message': 10,
      'subagent message': 1,
      thought: 1,
      'tool message': 2,
    });
  });

  it('rejects a message that it cannot read, and does not count it as bookkeeping', async () => {
    const deep = JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`);
    const lines = [user('Hi', { type: 'User', uuid: 'a' }), user('Hi', { type: 'other' }), user(deep)];
    const { said, summary } = await read(jsonLines(lines));
    expect([said, summary.problems]).toEqual([
      ['user: Hi'],
      [
        { line: 2, reason: expect.stringContaining('no type') },
        { line: 3, reason: 'content: is nested over 200 levels deep' },
      ],
    ]);
  });

  it('rejects a last line that is cut short, and adds the rest once the transcript has grown', async () => {
    const { service, summary } = await imported(jsonLines(LINES.slice(0, 16)).slice(0, -9));
    expect(summary.problems).toEqual([{ line: 16, reason: 'it is not valid JSON' }]);
    expect(await importInto(service, jsonLines(LINES), ANNA)).toMatchObject({
      imported: { memory: 3 },
      existing: { memory: 2 },
      rejected: 0,
    });
  });
});

describe('LangChain', () => {
  const call = { id: 'c', type: 'function', function: { name: 'look', arguments: '{}' } };
  const MESSAGES = [
    ['HumanMessage', { type: 'human', content: [{ type: 'text', text: 'Hello' }], name: null, id: null }],
    ['AIMessage', { type: 'ai', content: '', tool_calls: [{ name: 'find', args: { n: 1 }, id: 'd' }] }],
    ['AIMessage', { type: 'ai', content: '', tool_calls: [], additional_kwargs: { tool_calls: [call] } }],
    ['ToolMessage', { type: 'tool', content: 'I live in Rome', tool_call_id: 'c' }],
    ['ChatMessage', { type: 'chat', role: 'assistant', content: 'Rome.' }],
    ['AIMessageChunk', { type: 'AIMessageChunk', content: 'I love sailing', id: 'run-1' }],
  ] as const;
  const wrapped = MESSAGES.map(([, data]) => ({ type: data.type, data }));
  const cell = (value: object) => `"${JSON.stringify(value).replaceAll('"', '""')}"`;

  it('reads every form of a dump as the same messages', async () => {
    const { service, said } = await imported(JSON.stringify(wrapped));
    expect(said).toEqual([
      'user: Hello',
      'assistant: find({"n":1})',
      'assistant: look({})',
      'tool: I live in Rome',
      'assistant: Rome.',
      'assistant: I love sailing',
    ]);
    const dumped = MESSAGES.map(([name, { type: _type, ...kwargs }]) => ({
      lc: 1,
      type: 'constructor',
      id: ['langchain', 'schema', 'messages', name],
      kwargs,
    }));
    for (const content of [
      JSON.stringify({ messages: dumped }),
      jsonLines(MESSAGES.map(([, flat]) => flat)),
      jsonLines(wrapped.map((message) => ({ message }))),
      `message\n${wrapped.map(cell).join('\n')}`,
    ])
      expect(await importInto(service, content, ANNA)).toMatchObject({
        existing: { memory: 6 },
        rejected: 0,
      });
  });

  it('keeps JSON that a person wrote as their text', async () => {
    const texts = [JSON.stringify(wrapped[5]), '{"type":"ai","content":"x"}'];
    const { said } = await read(jsonLines([{ role: 'user', text: texts[0] }, { text: texts[1] }]));
    expect(said).toEqual(texts.map((text) => `user: ${text}`));
  });
});
