import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { builtFile } from '../../src/domain/built-file.js';
import type { Store, System } from '../../src/eval/systems.js';

export interface Server {
  post<Reply>(path: string, body: object): Promise<Reply>;
  get<Reply>(path: string): Promise<Reply>;
  /** The highest resident memory so far of the server and its model worker, added up, in megabytes. Linux only. */
  peakMemory(): number;
}

/** Runs `work` against the built server, in a process and a data folder of its own. */
export async function withServer<T>(
  settings: Record<string, string>,
  work: (server: Server) => Promise<T>,
): Promise<T> {
  const key = randomBytes(24).toString('hex');
  const dataDir = mkdtempSync(join(tmpdir(), 'memveil-bench-'));
  const own = { MEMVEIL_DATA_DIR: dataDir, MEMVEIL_PORT: '0', MEMVEIL_API_KEY: key, MEMVEIL_RATE_LIMIT: '0' };
  const env = { ...process.env, ...own, ...settings };
  const cli = builtFile('cli/main.js');
  execFileSync(process.execPath, [cli, 'models', 'pull'], { env, stdio: ['ignore', 'ignore', 'inherit'] });

  const child = spawn(process.execPath, [cli, 'serve', '--json'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const agent = new Agent({ keepAlive: true });
  try {
    for await (const line of createInterface(child.stdout)) {
      const { url, problems } = JSON.parse(line) as { url: string; problems: string[] };
      if (problems.length > 0) throw new Error(problems.join(' '));
      return await work({
        post: (path, body) => send(url + path, key, agent, body),
        get: (path) => send(url + path, key, agent),
        peakMemory: () => peakMemory(child.pid ?? 0),
      });
    }
    throw new Error('The server did not start.');
  } finally {
    agent.destroy();
    child.kill('SIGTERM');
    await exited;
    rmSync(dataDir, { recursive: true, force: true });
  }
}

export function storeOn(server: Server): Store {
  return {
    remember: (body) => server.post('/memories', body),
    unmask: async (userId, text) => (await server.post<{ text: string }>('/unmask', { userId, text })).text,
  };
}

export function recallOn(server: Server, intent: string): System {
  return (question) => server.post('/recall', { ...question, intent });
}

function send<Reply>(url: string, key: string, agent: Agent, body?: object): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const outgoing = request(url, { method: body ? 'POST' : 'GET', agent, headers }, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
      response.on('end', () => {
        if ((response.statusCode ?? 500) < 300) resolve(JSON.parse(text) as Reply);
        else reject(new Error(`${url} answered ${text}`));
      });
    });
    outgoing.on('error', reject).end(body && JSON.stringify(body));
  });
}

function peakMemory(pid: number): number {
  if (process.platform !== 'linux') return Number.NaN;
  const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => sum + peakMemory(Number(child)), (kilobytes * 1024) / 1e6);
}
