import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readUserList } from '../../src/cli/user-list.js';
import { fileWith, temporaryFolder } from '../support/files.js';
import { runCommand } from '../support/process.js';
import { startService } from '../support/service.js';

async function installation() {
  const service = await startService({ time: { now: Date.now() } });
  for (const userId of ['anna', 'ben', 'cleo']) await service.remember('Write to me@example.org', { userId });
  return { service, run: (...args: string[]) => runCommand(args, { MEMVEIL_DATA_DIR: service.dataDir }) };
}

const linesIn = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

it('erases a list with a receipt each, and those verify with nothing but the public key', async () => {
  const { service, run } = await installation();
  const list = fileWith('userId,reference\nanna,DSR-1\nnobody,\nben,\nanna,DSR-1\n');
  expect((await run('erase', '--file', list, '--dry-run')).stderr).toContain(
    '3 users: 2 would be erased, 1 not known',
  );
  expect(await service.list('/memories')).toHaveLength(1);

  const { code, stdout, stderr } = await run('erase', '--file', list, '--reference', 'BATCH', '--json');
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/100% erasing users\n3 users: 2 erased, 1 not known/),
  ]);
  expect(
    linesIn(stdout).map(({ line, userId, reference, receipt }) => [line, userId, reference, receipt.users]),
  ).toEqual([
    [2, 'anna', 'DSR-1', 1],
    [3, 'nobody', 'BATCH', 0],
    [4, 'ben', 'BATCH', 1],
  ]);

  const key = fileWith((await run('receipt', 'keys')).stdout);
  const verify = async (text: string, keys = key) => {
    const outcome = await runCommand(['receipt', 'verify', fileWith(text), '--key', keys], {
      MEMVEIL_DATA_DIR: temporaryFolder(),
    });
    return [outcome.code, ...(outcome.stdout.match(/^(Valid|NOT VALID.*)/gm) ?? [])];
  };
  const [erasure] = linesIn(stdout);
  const [header, payload, signature] = erasure.receipt.jws.split('.');
  const forged = Buffer.from(Buffer.from(payload, 'base64url').toString().replace('DSR-1', 'DSR-2')).toString(
    'base64url',
  );
  const checkpoint = (await service.ok('GET', '/audit/checkpoint')).jws;
  expect(await verify(stdout)).toEqual([0, 'Valid', 'Valid', 'Valid']);
  expect(
    await verify(
      JSON.stringify(
        { ...erasure, reference: 'DSR-2', receipt: { ...erasure.receipt, reference: 'DSR-1' } },
        null,
        2,
      ),
    ),
  ).toEqual([1, expect.stringContaining('"reference" is not what was signed')]);
  expect(
    await verify(`Receipts:\r\n${erasure.receipt.jws}\r\n${header}.${forged}.${signature}\r\n${checkpoint}`),
  ).toEqual([
    1,
    'Valid',
    expect.stringContaining('signature does not match'),
    expect.stringContaining('as something else'),
  ]);
  const strangers = fileWith(
    JSON.stringify(await (await startService()).ok('GET', '/.well-known/jwks.json')),
  );
  expect(await verify(erasure.receipt.jws, strangers)).toEqual([
    1,
    expect.stringContaining('none of these keys'),
  ]);
});

it('exports a user and the trail to files, keeps checkpoints, and erases a tenant', async () => {
  const { run } = await installation();
  const out = join(temporaryFolder(), 'anna.jsonl');
  await run('export', 'anna', '--out', out);
  expect([linesIn(readFileSync(out, 'utf8'))[1].text, statSync(out).mode & 0o777]).toEqual([
    'Write to me@example.org',
    0o600,
  ]);
  expect(linesIn((await run('audit', 'export', '--user', 'anna', '--agent', 'cli')).stdout)).toMatchObject([
    { action: 'export' },
  ]);

  const kept = fileWith((await run('audit', 'checkpoint')).stdout);
  expect((await run('erase', '--whole-tenant', 'default')).stdout).toContain(
    'The keys of 3 users are destroyed',
  );
  expect(await run('audit', 'verify', '--checkpoints', kept)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('9 entries verified'),
  });
});

it.each([
  ['a plain list', 'u-1\n\n  u 2  \nАнна\n'],
  ['CRLF and a byte order mark', '\ufeffu-1\r\nu 2\r\nАнна'],
  ['UTF-16', Buffer.from('\ufeffuserId\tname\r\nu-1\tx\r\nu 2\ty\r\nАнна\tz\r\n', 'utf16le')],
  ['semicolons under a title', 'Requests, June\n\nName;"User ID"\n"Keller; A.";u-1\n;\nx; u 2\ny;"Анна"\n'],
  ['one quoted column', 'user_id\n"u-1"\n"u 2"\n"Анна"\n'],
])('reads %s', (_form, content) => {
  expect(readUserList(fileWith(content)).map(({ userId }) => userId)).toEqual(['u-1', 'u 2', 'Анна']);
});

it.each([
  ['u-1\nu-2,DSR-2', /line 2: it looks like a row of a table/],
  ['userId,reference\nu-1,a\n,b', /line 3: userId must not be empty/],
  ['userId\nKeller, Anna', /line 2: it has more cells/],
  ['userId\n1.23457E+11', /line 2: a spreadsheet has turned/],
  ['userId\n"u-1\nu-2', /quotes do not pair up/],
  [Buffer.from([0xc0, 0xed, 0xed, 0xe0]), /Save it as UTF-8/],
  ['a\nb\nuserId\nc', /line 3: a header stands below/],
  ['userId\nu\u00a01', /line 2: .*invisible/],
  ['userId\n', /names no user/],
])('refuses the list %j', (content, message) => {
  expect(() => readUserList(fileWith(content))).toThrow(message);
});
