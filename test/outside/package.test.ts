import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT_KEY } from '../support/client.js';
import { filesIn, temporaryFolder } from '../support/files.js';
import { MODEL_ENVIRONMENT } from '../support/models.js';
import { startServer } from '../support/process.js';

const CONSUMER = `
import { Memveil, MemveilError, type RecallReply } from 'memveil/client';
import { openMemveil } from 'memveil/embedded';

const embedded = await openMemveil({ dataDir: 'data' });
const memveil: Memveil = embedded;
await memveil.remember({ userId: 'u-42', text: 'I live in Lyon' });
const reply: RecallReply = await memveil.recall({ userId: 'u-42', query: 'Where do I live?' });
// @ts-expect-error A recall needs a query.
const refusal = await memveil.recall({ userId: 'u-42' }).catch((error) => error instanceof MemveilError && error.field);
console.log(reply.facts[0]?.value, refusal);
await embedded.close();
`;

const CLIENT_ALONE = CONSUMER.replace('memveil/client', 'memveil-client')
  .replace('memveil: Memveil = embedded', 'memveil = new Memveil()')
  .replace(/.*embedded.*/g, '');

const MIDDLEWARE = `
import { gateway, wrapLanguageModel } from 'ai';
import { memveilMiddleware } from 'memveil/ai-sdk';
import { Memveil } from 'memveil/client';

wrapLanguageModel({ model: gateway('openai/gpt-5'), middleware: memveilMiddleware(new Memveil()) });
`;

/** Lets SQLite's install script find the binary that this checkout has compiled, where each install would compile it for two minutes. */
function prebuiltSqlite(): Record<string, string> {
  const [folder, home] = [temporaryFolder(), 'node_modules/better-sqlite3'];
  const { version } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  execFileSync('tar', ['-czf', join(folder, name), '-C', home, 'build/Release/better_sqlite3.node']);
  return { npm_config_better_sqlite3_local_prebuilds: folder };
}

function runnerWith(settings: Record<string, string>) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?:package|lifecycle|config_local_prefix)|^MEMVEIL_/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), ...settings };
  return (cwd: string, command: string, ...args: string[]) =>
    execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A repository with the files as they are now, committed or not, and nothing that is built. */
function repositoryCopy(run: (cwd: string, ...command: string[]) => string): string {
  const folder = temporaryFolder();
  for (const file of run('.', 'git', 'ls-files', '--cached', '--others', '--exclude-standard')
    .split('\n')
    .filter(existsSync)) {
    mkdirSync(join(folder, dirname(file)), { recursive: true });
    cpSync(file, join(folder, file));
  }
  const git = ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.org'];
  for (const step of [['init'], ['add', '.'], ['commit', '--message', 'A copy']])
    run(folder, ...git, ...step);
  return folder;
}

it('the client installs alone in well under a megabyte, with its types, and works against a server', async () => {
  const [project, server] = [temporaryFolder(), await startServer({ MEMVEIL_DATA_DIR: temporaryFolder() })];
  const run = runnerWith({ MEMVEIL_URL: server.url, MEMVEIL_API_KEY: ROOT_KEY });
  const spec = join(project, run(project, 'npm', 'pack', '--silent', resolve('dist/memveil-client')));
  writeFileSync(join(project, 'package.json'), '{"type": "module", "private": true}');
  run(project, 'npm', 'install', '--offline', '--no-audit', '--no-fund', spec);
  const installed = [...filesIn(join(project, 'node_modules')).values()];
  expect(installed.reduce((bytes, { length }) => bytes + length, 0)).toBeLessThan(750_000);

  writeFileSync(join(project, 'consumer.ts'), CLIENT_ALONE);
  run(project, resolve('node_modules/.bin/tsc'), ...'--strict --module nodenext consumer.ts'.split(' '));
  expect(run(project, process.execPath, 'consumer.js')).toBe('Lyon query');
});

it.each(['npm pack', 'a git URL'])(
  'installed from %s, the demo runs and the client has its types',
  (source) => {
    const run = runnerWith({ ...MODEL_ENVIRONMENT, ...prebuiltSqlite() });
    const project = temporaryFolder();
    const spec =
      source === 'npm pack'
        ? join(project, run('.', 'npm', 'pack', '--silent', '--pack-destination', project))
        : `git+file://${repositoryCopy(run)}`;
    writeFileSync(join(project, 'package.json'), '{"type": "module", "private": true}');
    run(project, 'npm', 'install', '--engine-strict', '--no-audit', '--no-fund', spec, '@types/node@20');
    expect(run(project, 'node_modules/.bin/memveil', 'demo')).toMatch(/\[EMAIL_1\][^]*receipt/i);

    writeFileSync(join(project, 'consumer.ts'), CONSUMER);
    run(
      project,
      resolve('node_modules/.bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2023',
      '--types',
      'node',
      'consumer.ts',
    );
    expect(run(project, process.execPath, 'consumer.js')).toBe('Lyon query');
    if (source !== 'npm pack') return;

    writeFileSync(join(project, 'middleware.ts'), MIDDLEWARE);
    for (const sdk of ['ai@6', 'ai@7']) {
      run(project, 'npm', 'install', '--no-audit', '--no-fund', sdk);
      run(
        project,
        resolve('node_modules/.bin/tsc'),
        ...'--strict --noEmit --skipLibCheck --module nodenext middleware.ts'.split(' '),
      );
    }
  },
);
