import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeProblem } from '../../src/cli/describe-import.js';
import { checkFile } from '../../src/import/import.js';
import { fileWith } from '../support/files.js';
import { startService } from '../support/service.js';
import { importInto, saidTo, zipOf } from './support.js';

const CHATGPT = JSON.parse(readFileSync('test/fixtures/exports/chatgpt.json', 'utf8'));
const CLAUDE = readFileSync('test/fixtures/exports/claude.json');
const ANNA = { user: 'anna' };

it.each([{}, { zip64: true }, { method: 0 }])(
  'reads every part of a split export from a zip made with %j, and no other file',
  async (options) => {
    const zip = zipOf(
      {
        'Export/': '',
        'Export/conversations-001.json': JSON.stringify([CHATGPT[1]]),
        'Export/conversations-000.json': `\ufeff${JSON.stringify([CHATGPT[0]], null, 1)}`,
        'Export/shared_conversations.json': '[{"text":"no"}]',
        '/Export/../file.docx': zipOf({ 'conversations.json': CLAUDE }),
        '__MACOSX/Export/._conversations-000.json': Buffer.from([0, 5, 22, 7]),
      },
      options,
    );
    const service = await startService();
    expect(await importInto(service, zip, ANNA)).toMatchObject({ imported: { memory: 4 }, rejected: 0 });
    expect((await saidTo(service))[0]).toBe('user: I live in Ghent and my kiln trips the fuse');
    expect((await importInto(service, JSON.stringify(CHATGPT), ANNA)).existing).toEqual({ memory: 4 });
  },
);

it("reads Claude's zip, and names the file of a bad row without its folder", async () => {
  const zip = zipOf({
    'users.json': '[{"full_name":"Anna"}]',
    'Anna/conversations.json': CLAUDE.toString().replace('"human"', '"wizard"'),
  });
  const { imported, problems } = await importInto(await startService(), zip, ANNA);
  expect(imported).toEqual({ memory: 3 });
  expect(problems.map(describeProblem)).toEqual([
    expect.stringMatching(/^conversations\.json, line 2: role:/),
  ]);
});

const holding = (content: string | Buffer, options = {}) => zipOf({ 'conversations.json': content }, options);
const flipped = (zip: Buffer) => zip.fill(zip[200] ^ 1, 200, 201);

it.each([
  ['is cut short', () => holding(CLAUDE).subarray(0, 300), /damaged or incomplete.*Nothing was imported/],
  ['has a changed packed byte', () => flipped(holding(CLAUDE)), /damaged/],
  ['has a changed stored byte', () => flipped(holding(CLAUDE, { method: 0 })), /damaged/],
  ['is encrypted', () => holding(CLAUDE, { flags: 1 }), /encrypted/],
  ['is strongly encrypted', () => holding(CLAUDE, { flags: 0x41 }), /encrypted/],
  ['is packed with bzip2', () => holding(CLAUDE, { method: 12 }), /other than Deflate/],
  ['is empty', () => zipOf({}), /holds no conversations\.json/],
  ['holds other files', () => zipOf({ 'chat.html': '<p>' }), /holds no conversations\.json/],
  ['holds an empty list', () => holding('[]'), /holds no messages/],
  [
    'holds broken JSON',
    () => holding('[\n{"a" "secret"}]'),
    /conversations\.json, line 2: it is not valid JSON/,
  ],
  ['holds another encoding', () => holding(Buffer.from('["café"]', 'latin1')), /not text in UTF-8/],
  ['is a bomb', () => holding('[]', { zip64: true, declaredSize: 2 ** 40 }), /over 500 times its size/],
  ['understates its size', () => holding(' '.repeat(1e6), { declaredSize: 10 }), /damaged/],
  ['nests without end', () => holding('['.repeat(1e6)), /nested over 1000 levels/],
])('refuses a zip that %s', async (_fault, zip, message) => {
  await expect(checkFile(fileWith(zip()), ANNA, () => {})).rejects.toThrow(message);
});
