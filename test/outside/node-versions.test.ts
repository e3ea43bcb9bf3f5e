/** The built product on each line of Node that it supports. The other lines come from conda-forge. */
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { fromConda } from '../services/servers/install.js';
import { startQdrant } from '../services/servers/start.js';
import { temporaryFolder } from '../support/files.js';
import { MODEL_ENVIRONMENT } from '../support/models.js';

const run = promisify(execFile);

const PROGRAM = `
  const { openMemveil } = await import('./dist/embedded.js');
  const memveil = await openMemveil({ dataDir: 'data' });
  const { pending } = await memveil.remember({ userId: 'u', text: 'The router was restarted' });
  const { degraded } = await memveil.recall({ userId: 'u', query: 'modem', intent: 'historical_context' });
  const { receipt } = await memveil.erase({ userId: 'u' });
  const { adapter, deleted } = receipt.stores.find(({ store }) => store === 'vector');
  console.log(JSON.stringify([process.versions.node.split('.')[0], pending, degraded, adapter, deleted]));
  await memveil.close();`;

/** A copy of the package with SQLite compiled for that Node. Without optimisation that takes seconds, and not minutes. */
async function installedFor(line: string) {
  const folder = temporaryFolder();
  for (const name of ['dist', 'package.json']) cpSync(name, join(folder, name), { recursive: true });
  const isOurs = process.versions.node.startsWith(`${line}.`);
  mkdirSync(join(folder, 'node_modules'));
  for (const name of readdirSync('node_modules').filter((other) => isOurs || other !== 'better-sqlite3'))
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));
  if (isOurs) return { folder, node: process.execPath };

  const [node, cwd] = [fromConda('node', `nodejs=${line}`), join(folder, 'node_modules/better-sqlite3')];
  cpSync('node_modules/better-sqlite3', cwd, { recursive: true, filter: (path) => !path.endsWith('/build') });
  const home = dirname(dirname(node));
  const gyp = join(home, 'lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js');
  const env = { PATH: `${dirname(node)}:${process.env.PATH}`, CFLAGS: '-O0', CXXFLAGS: '-O0' };
  await run(node, [gyp, 'rebuild', '--release', '--jobs=2', `--nodedir=${home}`], { cwd, env });
  return { folder, node };
}

it.each(['20', '22', '24', '26'])('on Node %s the demo runs, and so do calls to Qdrant', async (line) => {
  const [{ folder, node }, qdrant] = [await installedFor(line), await startQdrant()];
  onTestFinished(() => qdrant.remove());
  const demo = await run(node, ['dist/cli/main.js', 'demo'], { cwd: folder, env: MODEL_ENVIRONMENT });
  expect(demo.stdout).toMatch(/\[EMAIL_1\][^]*receipt/i);
  const env = { ...MODEL_ENVIRONMENT, MEMVEIL_VECTOR_URL: qdrant.url };
  const { stdout } = await run(node, ['--input-type=module', '--eval', PROGRAM], { cwd: folder, env });
  expect(JSON.parse(stdout)).toEqual([line, [], [], 'qdrant', 1]);
});
