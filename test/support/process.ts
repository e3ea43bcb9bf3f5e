import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, vi } from 'vitest';
import { builtFile } from '../../src/platform/built-file.js';
import { clientOver, ROOT_KEY } from './client.js';
import { MODEL_ENVIRONMENT } from './models.js';
import { storesOf } from './stack.js';

const DEFAULTS = {
  ...MODEL_ENVIRONMENT,
  MEMVEIL_PORT: '0',
  MEMVEIL_API_KEY: ROOT_KEY,
  MEMVEIL_EMBEDDER: 'none',
  MEMVEIL_TAGGER: 'none',
};

/** Starts the built `memveil` command, by way of the command in `through` if there is one. */
export async function spawnCommand(
  args: string[],
  environment: Record<string, string>,
  through: string[] = [],
) {
  const stores = environment.MEMVEIL_DATA_DIR && (await storesOf(environment.MEMVEIL_DATA_DIR));
  const [command, ...rest] = [...through, process.execPath, builtFile('cli/main.js'), ...args];
  const child = spawn(command, rest, {
    env: { PATH: process.env.PATH, ...DEFAULTS, ...stores, ...environment },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (chunk) => (output.stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (output.stderr += chunk));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  return { child, output, ended };
}

export async function runCommand(args: string[], environment: Record<string, string>, through?: string[]) {
  return (await spawnCommand(args, environment, through)).ended;
}

export function eventually<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: 40_000, interval: 25 });
}

export async function startServer(environment: Record<string, string>, through?: string[]) {
  const { child, output, ended } = await spawnCommand(['serve'], environment, through);
  await eventually(() => expect(output.stdout.includes('curl') || child.exitCode !== null).toBe(true));
  const url = /listening on (https?:[^,]+)/.exec(output.stdout)?.[1];
  if (!url) throw new Error(`The server did not start: ${output.stderr}`);

  const client = clientOver(async ({ url: path, ...request }) => {
    const response = await fetch(url + path, request);
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      text: await response.text(),
    };
  });
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  return { ...client, url, output, stop, child };
}
