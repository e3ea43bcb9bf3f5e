import { expect, it } from 'vitest';
import { readUserList } from '../../src/cli/user-list.js';
import { checkFile } from '../../src/import/import.js';
import { Dates } from '../../src/import/read/dates.js';
import { formatOf, itemsOf } from '../../src/import/read/items.js';
import { openSource } from '../../src/platform/text-source.js';
import { fileWith } from '../support/files.js';
import { entriesIn, jsonLines, windows1251 } from './support.js';

function read(content: string | Buffer, encoding?: string) {
  return entriesIn(content, { encoding }).map((entry) => {
    if (!('message' in entry)) return entry;
    const { role, content: text, at } = entry.message;
    return [entry.request.userId, entry.request.sessionId, role, text, at];
  });
}

const [FIRST, SECOND] = ['Привет, это "Анна"\nиз Твери', 'Добрый день'];
const ROWS = [
  ['7', 's', 'user', FIRST, '2026-03-25T10:00:00.000Z'],
  ['7', 's', 'assistant', SECOND, '2026-03-25T10:01:00.000Z'],
];
const QUOTED = '"Привет, это ""Анна""\nиз Твери"';
const CSV = `userId,sessionId,role,content,at\n7,s,user,${QUOTED},2026-03-25T10:00:00Z\n7,s,assistant,${SECOND},2026-03-25T10:01:00Z\n`;
const MESSAGES = ROWS.map(([, , role, content, at]) => ({ role, content, at }));
const FLAT = MESSAGES.map((message) => ({ user_id: 7, conversation_id: 's', ...message }));

it.each([
  ['a clean table', CSV],
  ['a byte order mark and CRLF', `\ufeff${CSV.replaceAll('\n', '\r\n')}`],
  ['CR alone', CSV.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\ufeff${CSV}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${CSV}`, 'utf16le').swap16()],
  ['Windows-1251', windows1251(CSV)],
  [
    'semicolons, titles, empty rows and other names',
    `sep=;\nMessage\n\n Date ;TIME;Text;Sender;Chat ID;"User ID";\n25.03.2026;10:00;${QUOTED};Customer;s;7;\n;;;;;;\n\n25.03.2026;10:01; ${SECOND};Bot;s;7;`,
  ],
  [
    'tabs and Russian headers',
    `Клиент\tДиалог\tРоль\tТекст\tДата\n7\ts\tклиент\t${QUOTED}\t25 марта 2026 г., 10:00\n7\ts\tбот\t${SECOND}\t1774432860`,
  ],
  ['JSON lines', `\n${jsonLines(FLAT)}\n`],
  ['a conversation to a line', jsonLines([{ id: 's', user: '7', messages: MESSAGES }])],
  ['messages with a list of their own', jsonLines(FLAT.map((row) => ({ ...row, data: [] })))],
  ['a JSON list', JSON.stringify(FLAT)],
  ['a fenced JSON list', `\`\`\`json\n${JSON.stringify(FLAT, null, 2)}\n\`\`\``],
  [
    'a document that names its user last',
    JSON.stringify({ messages: MESSAGES, sessionId: 's', userId: '7' }, null, 2),
  ],
  [
    'a list of conversations',
    JSON.stringify({ userId: '7', conversations: [{ id: 's', messages: MESSAGES }] }, null, 1),
  ],
])('reads %s', (_form, content) => {
  expect(read(content)).toEqual(ROWS);
});

it('reads what is cut by the ends of chunks', () => {
  const rows = Array.from({ length: 3000 }, (_, i) => ({ userId: 'u', text: `${'я😀'.repeat(i % 20)}${i}` }));
  const csv = `userId,text\r\n${rows.map(({ text }) => `u,${text}\r\n`).join('')}`;
  for (const content of [csv, JSON.stringify({ results: rows }), jsonLines(rows)])
    expect(read(content).map((row) => row[3])).toEqual(rows.map(({ text }) => text));
});

it('warns of two stray quotes that make one row of several, and not of a message of two lines', () => {
  function notesOn(rows: string) {
    const notes = [];
    const source = openSource(fileWith(`userId,text,role\n${rows}`), {
      consequence: '',
      note: (note) => notes.push(note),
    });
    expect([...itemsOf(source, formatOf(source), () => {})()]).toHaveLength(1);
    return notes;
  }
  expect([notesOn('a,"first,user\nb,second,user\nc,27",user'), notesOn('a,"one,\ntwo",user')]).toEqual([
    [expect.stringContaining('Line 2 has a quoted cell whose lines each look like a row')],
    [],
  ]);
});

it('names the first line of each bad row, and reads the rows around it', () => {
  const rows = [
    'u,user,"never closed',
    'u,user,a 27" screen',
    'u,user,one, two',
    'u,user',
    'u,,who',
    ',user,x',
    'u,user,',
    'u,user,"two\nlines"',
    '1.2E+11,user,x',
  ];
  expect(read(`userId,role,text\n${rows.join('\n')}`)).toMatchObject([
    { line: 2, reason: 'its quotes do not pair up' },
    ['u', undefined, 'user', 'a 27" screen', undefined],
    { line: 4, reason: expect.stringContaining('more cells') },
    { line: 5, reason: expect.stringContaining('fewer cells') },
    { line: 6, reason: expect.stringMatching(/^role:/) },
    { line: 7, reason: expect.stringContaining('--user') },
    { line: 8, reason: 'content: is missing' },
    ['u', undefined, 'user', 'two\nlines', undefined],
    { line: 11, reason: expect.stringContaining('a spreadsheet') },
  ]);
  expect(
    read(
      '{"userId":"u","text":\n{"userId":"u","messages":[{"text":"a"},7]}\n{"userId":12345678901234567890,"text":"a"}',
    ),
  ).toMatchObject([
    { line: 1, reason: 'it is not valid JSON' },
    ['u', undefined, 'user', 'a', undefined],
    { line: 2, item: 2, reason: 'it is not a JSON object' },
    { line: 3, reason: expect.stringContaining('cannot be kept exactly') },
  ]);
});

it.each([
  ['2026-03-02T10:00:00.123456-08:00', '2026-03-02T18:00:00.123Z'],
  ['2026-03-02 10:00:00 +0530', '2026-03-02T04:30:00.000Z'],
  ['2026-03-02 10:00:00+00', '2026-03-02T10:00:00.000Z'],
  ['2026-03-02 10:00 UTC', '2026-03-02T10:00:00.000Z'],
  ['2026/07/02 10:00', '2026-07-02T08:00:00.000Z'],
  ['2026-03-02', '2026-03-01T23:00:00.000Z'],
  ['03.04.26', '2026-04-02T22:00:00.000Z'],
  ['3/25/2026 12:05 AM', '2026-03-24T23:05:00.000Z'],
  ['25-03-2026, 22:05', '2026-03-25T21:05:00.000Z'],
  ['March 2, 2026 10:00 PM', '2026-03-02T21:00:00.000Z'],
  ['2 Mar 2026', '2026-03-01T23:00:00.000Z'],
  ['02-Mar-2026 10:00', '2026-03-02T09:00:00.000Z'],
  ['2 mars 2026', '2026-03-01T23:00:00.000Z'],
  ['Mon, 02 Mar 2026 10:00:00 GMT', '2026-03-02T10:00:00.000Z'],
  ['Mon Mar 02 2026 10:00:00 GMT+0300 (Moscow Standard Time)', '2026-03-02T07:00:00.000Z'],
  ['1772445600.5', '2026-03-02T10:00:00.500Z'],
  ['1772445600000', '2026-03-02T10:00:00.000Z'],
  ['46083.4166666667', '2026-03-02T09:00:00.000Z'],
  ...[
    '2026-02-30',
    '2026-03-02T10:00:00+99:00',
    '2026-03-02 25:00',
    '13/13/2026',
    'yesterday',
    'March 2026',
    '10:00',
    '42',
  ].map((text) => [text, undefined]),
])('reads %s in Paris as %s', (text, expected) => {
  const instant = new Dates('Europe/Paris', undefined).read(text, 1);
  expect(instant && new Date(instant).toISOString()).toBe(expected);
});

it.each([
  ['userId,text,at\nu,a,2026-01-01\nu,b,03/04/2026', /line 3: .*--date-order dmy.*Nothing was imported/],
  ['userId,text,at\nu,a,25/03/2026\nu,b,03/25/2026\nu,c,03/04/2026', /line 4: .*--date-order/],
  [
    Buffer.from('userId,text\nu,fine\nu,un café à la crème, déjà réglé, très apprécié', 'latin1'),
    /line 3: .*--encoding/,
  ],
  [Buffer.concat([Buffer.from(CSV), Buffer.from([0xff])]), /line 5: .*not text in UTF-8/],
  [Buffer.from(CSV, 'utf16le'), /line 1: .*--encoding/],
  ['role,text\nuser,a\nuser,b', /line 2: .*--user/],
  ['a,b\n1,2', /no header with a column for the text/],
  ['userId,text,Text\nu,a,b', /two columns named text/],
  ['userId,text\n', /holds no messages/],
  ['\n', /is empty/],
  ['[\n{"userId":"u","text":"a"},\n{"userId" "secret"}]', /line 3: it is not valid JSON\. For/],
  ['[\n{"userId":"u","text":"a"},', /breaks off/],
])('refuses %j', async (content, message) => {
  await expect(checkFile(fileWith(content), {}, () => {})).rejects.toThrow(message);
});

it('finds Windows-1251 in a file that is mostly English', () => {
  const csv = `userId,text\n${'u,Thank you for calling\n'.repeat(4000)}u,${SECOND}\n`;
  expect(read(windows1251(csv)).at(-1)[3]).toBe(SECOND);
});

it('reads the encoding that it is told', () => {
  expect(read(Buffer.from('userId,text\nu,café', 'latin1'), 'windows-1252')[0][3]).toBe('café');
});

it('reads a list of users to erase in the same way', () => {
  const list = 'Заявки на удаление\r\n\r\nCustomer ID;Reference\r\nанна;"DSR;\r\n1"\r\n;\r\nборис\r\n';
  expect(readUserList(fileWith(windows1251(list)))).toEqual([
    { line: 4, userId: 'анна', reference: 'DSR;\n1' },
    { line: 7, userId: 'борис' },
  ]);
  expect(() => readUserList(fileWith('reference\nDSR-1'))).toThrow(/line 1: .*header of another column/);
  expect(readUserList(fileWith(windows1251('Ян')), 'windows-1251')).toEqual([{ line: 1, userId: 'Ян' }]);
});
