/** What was made by commit 0d9baa0, or written for it, works with today's code. */
import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ROOT_KEY } from '../support/client.js';
import { temporaryFolder } from '../support/files.js';
import { runCommand, startServer } from '../support/process.js';
import { expectWhole, fixture, KNOWN, MASTER, textOf } from './release-1.js';
import { surfaceOf } from './surface.js';

const run = promisify(execFile);
const newServer = () => startServer({ MEMVEIL_DATA_DIR: temporaryFolder() });

it('no route, field, flag, setting or export is gone', async () => {
  const today = new Set(await surfaceOf(resolve('.'), await (await newServer()).ok('GET', '/openapi.json')));
  expect(
    textOf('surface.txt')
      .trim()
      .split('\n')
      .filter((line) => !today.has(line)),
  ).toEqual([]);
});

it('a program compiles, and prints what it did', async () => {
  const program = fixture('program.ts');
  const options =
    '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node';
  await run('node_modules/.bin/tsc', [...options.split(' '), program]);
  const env = { PATH: process.env.PATH, MEMVEIL_URL: (await newServer()).url, MEMVEIL_API_KEY: ROOT_KEY };
  expect((await run('node_modules/.bin/tsx', [program], { env })).stdout).toBe(textOf('program.txt'));
});

it('its backups and its journal restore', async () => {
  const [backups, environment] = [temporaryFolder(), { ...MASTER, MEMVEIL_DATA_DIR: temporaryFolder() }];
  cpSync(fixture('.'), backups, { recursive: true });
  const files = { data: 'data.db', keys: 'keys.db', journal: 'journal.jsonl' };
  const flags = Object.entries(files).flatMap(([flag, name]) => [`--${flag}`, join(backups, name)]);
  expect(await runCommand(['restore', ...flags], environment)).toMatchObject({ code: 0 });
  await expectWhole(await startServer(environment));
});

it('its export imports', async () => {
  const environment = { MEMVEIL_DATA_DIR: temporaryFolder() };
  const server = await startServer(environment);
  expect(await runCommand(['import', fixture('export.jsonl'), '--user', 'anna'], environment)).toMatchObject({
    code: 0,
  });
  const [memories, facts] = [await server.list('/memories', { reveal: true }), await server.list('/facts')];
  expect(memories.map(({ text }) => text)).toEqual(KNOWN.said.map(({ text }) => text));
  expect(facts.map(({ value }) => value)).toEqual(expect.arrayContaining(['Lyon', 'peanuts', 'Gold']));
});

it('its receipt verifies', async () => {
  expect(
    await runCommand(['receipt', 'verify', fixture('erasure.json'), '--key', fixture('jwks.json')], {}),
  ).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('DSR-1'),
  });
});
