import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A server on loopback. It keeps its port and its data when it is stopped and started again. */
export interface Server {
  url: string;
  start(): Promise<void>;
  stop(): Promise<void>;
  /** Stops it, and deletes its data. */
  remove(): Promise<void>;
}

/** With characters that a URL must encode. */
export const PASSWORD = 'hunter2/p@ss#word';
export const ENCODED_PASSWORD = encodeURIComponent(PASSWORD);

const START_WITHIN = 180_000;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export const dataFolder = (name: string): string => mkdtempSync(join(tmpdir(), `memveil-${name}-`));

interface Launch {
  url: string;
  folder: string;
  command: [string, ...string[]];
  options?: SpawnOptions;
  /** What it prints once it serves. */
  ready: RegExp;
  /** The most abrupt signal that leaves no process behind. */
  stopSignal: NodeJS.Signals;
}

export async function launch({ url, folder, command, options, ready, stopSignal }: Launch): Promise<Server> {
  let running: { child: ChildProcess; exited: Promise<unknown> } | undefined;

  async function start(): Promise<void> {
    const env = { PATH: process.env['PATH'], LC_ALL: 'C', ...options?.env };
    const child = spawn(command[0], command.slice(1), {
      ...options,
      env,
      cwd: folder,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    running = { child, exited: once(child, 'exit').catch(() => {}) };
    let output = '';
    await new Promise<void>((resolve, reject) => {
      const fail = (): void => reject(new Error(`${command[0]} did not start:\n${output}`));
      setTimeout(fail, START_WITHIN).unref();
      child.on('close', fail).on('error', reject);
      for (const stream of [child.stdout, child.stderr]) {
        stream?.on('data', (chunk: Buffer) => {
          output = output.slice(-8000) + chunk.toString();
          if (ready.test(output)) resolve();
        });
      }
    });
  }

  async function stop(): Promise<void> {
    running?.child.kill(stopSignal);
    await running?.exited;
  }

  async function remove(): Promise<void> {
    await stop();
    rmSync(folder, { recursive: true, force: true });
  }

  await start().catch(async (error: unknown) => {
    await remove();
    throw error;
  });
  return { url, start, stop, remove };
}

/** Starts servers side by side. If one fails, none is left running. */
export async function startAll<Name extends string>(
  starters: Record<Name, () => Promise<Server>>,
): Promise<{ servers: Record<Name, Server>; removeAll: () => Promise<void> }> {
  const outcomes = await Promise.allSettled(
    Object.entries<() => Promise<Server>>(starters).map(
      async ([name, start]) => [name, await start()] as const,
    ),
  );
  const started = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  const removeAll = async (): Promise<void> => {
    await Promise.all(started.map(([, server]) => server.remove()));
  };
  const failed = outcomes.find((outcome) => outcome.status === 'rejected');
  if (!failed) return { servers: Object.fromEntries(started) as Record<Name, Server>, removeAll };
  await removeAll();
  throw failed.reason;
}
