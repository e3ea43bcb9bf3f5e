import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { builtFile } from '../../platform/built-file.js';
import { MemveilError } from '../../platform/errors.js';
import { currentParty } from '../on-behalf.js';
import type { Calls, WorkerReply } from './protocol.js';

interface PendingCall {
  resolve(output: unknown): void;
  reject(error: Error): void;
}

/**
 * The one worker that hosts all local models. It is a process and not a thread, because ONNX Runtime
 * blocks its thread, loads only once in a process, and takes the process with it when it crashes.
 */
export class ModelHost {
  #worker: ChildProcess | undefined;
  readonly #pending = new Map<number, PendingCall>();
  readonly #exitListeners: (() => void)[] = [];
  #nextId = 0;

  /** The listener is called when the worker exits, which unloads all models. */
  onExit(listener: () => void): void {
    this.#exitListeners.push(listener);
  }

  call<Name extends keyof Calls>(
    name: Name,
    input: Calls[Name]['input'],
    urgent: boolean,
  ): Promise<Calls[Name]['output']> {
    const worker = (this.#worker ??= this.#start());
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { resolve, reject });
      worker.send({ id, name, input, urgent, party: currentParty() });
    });
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    if (!worker) return;
    const exited = once(worker, 'exit');
    worker.kill('SIGKILL');
    await exited;
  }

  #start(): ChildProcess {
    const worker = fork(builtFile('models/local/worker.js'), {
      serialization: 'advanced',
      execArgv: ['--max-semi-space-size=2', '--heap-growing-percent=20'],
      // The worker needs none of our settings, and must not see the keys among them.
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('MEMVEIL_'))),
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    worker.on('message', (reply: WorkerReply) => {
      const caller = this.#pending.get(reply.id);
      this.#pending.delete(reply.id);
      if ('error' in reply)
        caller?.reject(new MemveilError('unavailable', `the model failed to run (${reply.error})`));
      else caller?.resolve(reply.output);
    });
    worker.on('error', () => this.#onWorkerLost(worker)).on('exit', () => this.#onWorkerLost(worker));
    return worker;
  }

  #onWorkerLost(worker: ChildProcess): void {
    if (this.#worker !== worker) return;
    this.#worker = undefined;
    worker.kill('SIGKILL');
    for (const listener of this.#exitListeners) listener();
    for (const caller of this.#pending.values())
      caller.reject(new MemveilError('unavailable', 'the model worker stopped'));
    this.#pending.clear();
  }
}
