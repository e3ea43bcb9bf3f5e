import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';
import type { Store, System } from '../../src/eval/systems.js';
import { builtFile } from '../../src/platform/built-file.js';
import { inheritedEnvironment } from './environment.js';
import { withFolder } from './files.js';

export interface Answer {
  status: number;
  retryAfter: string | undefined;
  text: string;
}

export interface Server {
  url: string;
  rootKey: string;
  /** From starting the process until it served. */
  startMs: number;
  /** With the root key, unless another is given. Without a body it is a GET. */
  send(path: string, body?: object, key?: string): Promise<Answer>;
  /** These two reject unless the request succeeded. */
  post<Reply>(path: string, body: object, key?: string): Promise<Reply>;
  get<Reply>(path: string, key?: string): Promise<Reply>;
  /** The resident memory of the server and its model worker, added up, in megabytes. Linux only. */
  memory(): number;
  /** The same of their highest so far. */
  peakMemory(): number;
}

/** Runs `work` against the built server, in a process of its own. Unless the settings name a data folder, it gets a new one. */
export function withServer<T>(
  settings: Record<string, string>,
  work: (server: Server) => Promise<T>,
  cli = builtFile('cli/main.js'),
): Promise<T> {
  return withFolder(async (dataDir) => {
    const key = settings['MEMVEIL_API_KEY'] ?? randomBytes(24).toString('hex');
    const own = {
      MEMVEIL_DATA_DIR: dataDir,
      MEMVEIL_PORT: '0',
      MEMVEIL_API_KEY: key,
      MEMVEIL_RATE_LIMIT: '0',
    };
    const env = { ...inheritedEnvironment(), ...own, ...settings };
    execFileSync(process.execPath, [cli, 'models', 'pull'], { env, stdio: ['ignore', 'ignore', 'inherit'] });

    const started = performance.now();
    const child = spawn(process.execPath, [cli, 'serve', '--json'], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exited = once(child, 'exit');
    const agent = new Agent({ keepAlive: true, maxFreeSockets: 2000 });
    try {
      for await (const line of createInterface(child.stdout)) {
        const { url, problems } = JSON.parse(line) as { url: string; problems: string[] };
        if (problems.length > 0) throw new Error(problems.join(' '));
        const send: Server['send'] = (path, body, as = key) => exchange(url + path, as, agent, body);
        return await work({
          url,
          rootKey: key,
          startMs: performance.now() - started,
          send,
          post: async (path, body, as) => replyOf(await send(path, body, as)),
          get: async (path, as) => replyOf(await send(path, undefined, as)),
          memory: () => megabytes(child.pid ?? 0, 'VmRSS'),
          peakMemory: () => megabytes(child.pid ?? 0, 'VmHWM'),
        });
      }
      throw new Error('The server did not start.');
    } finally {
      agent.destroy();
      child.kill('SIGTERM');
      await exited;
    }
  });
}

export function storeOn(server: Server): Store {
  return {
    remember: (body) => server.post('/memories', body),
    unmask: async (userId, text) => (await server.post<{ text: string }>('/unmask', { userId, text })).text,
  };
}

export function recallOn(server: Server): System {
  return (body) => server.post('/recall', body);
}

function exchange(url: string, key: string, agent: Agent, body?: object): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const outgoing = request(url, { method: body ? 'POST' : 'GET', agent, headers }, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
      response.on('end', () =>
        resolve({ status: response.statusCode ?? 500, retryAfter: response.headers['retry-after'], text }),
      );
    });
    outgoing.on('error', reject).end(body && JSON.stringify(body));
  });
}

// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- The caller knows what its route answers.
function replyOf<Reply>({ status, text }: Answer): Reply {
  if (status >= 300) throw new Error(`The server answered ${text}`);
  return JSON.parse(text) as Reply;
}

function megabytes(pid: number, measure: 'VmRSS' | 'VmHWM'): number {
  if (process.platform !== 'linux') return Number.NaN;
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const kilobytes = Number(new RegExp(`${measure}:\\s*(\\d+)`).exec(status)?.[1]);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => sum + megabytes(Number(child), measure), (kilobytes * 1024) / 1e6);
}
