import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readDialogues } from '../../src/eval/read.js';
import { DIALOGUE, LINE, saved } from './files.js';

it("gives a session's date to its turns, and a dialogue's now to its questions", () => {
  const row = {
    id: 'ida',
    language: 'fr',
    now: '2026-09-01',
    sessions: [
      { date: '13 January 2026', messages: [{ role: 'user', content: 'Bonjour' }] },
      { sessionId: 'b', date: '2026-02-01', messages: [{ role: 'bot', content: 'Oui', at: '2026-02-02' }] },
    ],
    questions: [
      { kind: 'changed', query: 'Où ?', need: ['Lille'], stale: 'Lyon', after: [{ content: 'Alors' }] },
      { query: 'Merci', need: [], now: '2026-10-01' },
      { query: 'Quand ?' },
    ],
  };
  expect(readDialogues(saved(JSON.stringify(row)))).toMatchObject([
    {
      userId: 'ida',
      language: 'fr',
      turns: [
        { sessionId: 'session-1', role: 'user', at: '2026-01-13T00:00:00.000Z' },
        { sessionId: 'b', role: 'assistant', at: '2026-02-02T00:00:00.000Z' },
      ],
      questions: [
        { kind: 'changed', now: '2026-09-01T00:00:00.000Z', stale: ['Lyon'], after: [{ content: 'Alors' }] },
        { need: [], now: '2026-10-01T00:00:00.000Z', after: [] },
        { need: undefined },
      ],
    },
  ]);
});

it('reads an unclear date as the clear dates of the file have it', () => {
  const turns = ['03/04/2026', '03/25/2026'].map((at) => ({ content: 'Hello', at }));
  const [dialogue] = readDialogues(saved(JSON.stringify({ id: 1, turns, questions: ['When?'] })));
  expect(dialogue.turns[0].at).toBe('2026-03-04T00:00:00.000Z');
});

it.each([
  `\ufeff${LINE}\r\n\r\n`,
  Buffer.from(`\ufeff${LINE}`, 'utf16le'),
  JSON.stringify([DIALOGUE], null, 2),
  JSON.stringify(DIALOGUE, null, 2).replace('"turns"', '"messages"'),
  JSON.stringify({ version: 1, dialogues: [DIALOGUE] }),
  JSON.stringify({ data: [DIALOGUE] }, null, 2),
  `\`\`\`json\n${LINE}\n\`\`\``,
  LINE.replace('"userId"', '"note":"x","User ID"')
    .replaceAll('"content"', '"text"')
    .replaceAll('"query"', '"question"'),
  LINE.replace('"I live in Lyon"', '[{"type":"text","text":"I live in Lyon"}],"role":"Human"'),
  LINE.replace('"turns":[', '"turns":[{"content":" "},{"content":[{"type":"text","text":""}]},null,'),
  LINE.replace('["Lyon"]', '"Lyon"').replace('[2]', '"2"'),
])('reads a file as people save it', (content) => {
  expect(readDialogues(saved(content))).toEqual(readDialogues(saved(LINE)));
});

it.each([
  [`${LINE}\n\n{oops`, /line 3: it is not valid JSON/],
  [`${LINE}\n${LINE}`, /line 2: userId: is that of an earlier dialogue/],
  [
    LINE.replace('"evidence":[2]', '"evidence":[9]'),
    /questions\[0\]\.evidence: names a sourceId that no turn has/,
  ],
  [LINE.replace('"sourceId":2', '"role":"narrator"'), /line 1: turns\[1\]\.role: must be user/],
  [LINE.replace('"sourceId":2', '"at":"soon"'), /line 1: turns\[1\]\.at: is not a date/],
  [LINE.replace('"sourceId":1', '"sourceId":1,"at":"03/04/2026"'), /line 1: .* Give --date-order/],
  [LINE.replaceAll('"content"', '"words"'), /line 1: the dialogue: has no turn with text/],
  [`[${LINE},${LINE.replace('"query"', '"ask"')}]`, /dialogue 2: questions\[0\]\.query: is required/],
  [JSON.stringify({ ...DIALOGUE, questions: [] }), /holds no questions/],
  ['user,text\n7,hello', /as JSON or JSON lines/],
  ['', /the file is empty/],
])('names the line and the cause of what it cannot read', (content, message) =>
  expect(() => readDialogues(saved(content))).toThrow(message),
);

it("reads LoCoMo's format, leaving out the questions that cannot be scored", () => {
  const conversation = {
    session_1_date_time: '1:47 pm on 18 May, 2023',
    session_1: [{ speaker: 'Ida', dia_id: 'D1:1', text: 'Look', blip_caption: 'a kite' }],
  };
  const qa = [
    { question: 'a', evidence: ['D1:1'], category: 1 },
    { question: 'b', evidence: ['D9:9'], category: 1 },
    { question: 'c', evidence: ['D1:1'], category: 5 },
  ];
  expect(readDialogues(saved(JSON.stringify([{ sample_id: 'one', conversation, qa }])))).toMatchObject([
    {
      turns: [{ name: 'Ida', content: 'Look [photo: a kite]', at: '2023-05-18T13:47:00.000Z' }],
      questions: [{ query: 'a' }],
    },
  ]);
});

it('reads the example in the docs', () => {
  const [, example] = /^```json\n(\{[^]*?)^```$/m.exec(readFileSync('docs/eval.md', 'utf8'));
  expect(readDialogues(saved(example))).toMatchObject([
    { userId: 'u-1', questions: [{ need: ['Porto'], evidence: ['t2'] }] },
  ]);
});
