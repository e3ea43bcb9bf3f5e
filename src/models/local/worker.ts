/** A program: hosts all local models for the process that forked it. */
import { availableParallelism } from 'node:os';
import { LRUCache } from 'lru-cache';
import { safeMessage } from '../../platform/errors.js';
import { SECOND } from '../../platform/time.js';
import { loadEncoder, loadTokenHead, type Encoder, type TokenHead } from './encoder.js';
import type { WorkerReply, WorkerRequest } from './protocol.js';
import { Scheduler } from './scheduler.js';
import { embedText, readTokens, scorePair, tagWords, type Run } from './inference.js';

/** One core is left to the server. Small models gain nothing beyond four. */
const THREADS = Math.min(4, Math.max(1, availableParallelism() - 1));

const encoders = new Map<string, Encoder>();
const heads = new Map<string, Promise<TokenHead>>();
const scheduler = new Scheduler();

/** Recent encoder passes. If masking leaves a text unchanged, detection, categories and facts share one pass. */
const recent = new LRUCache<string, Float32Array[]>({
  maxSize: 4096,
  sizeCalculation: (rows) => rows.length,
  ttl: 2 * SECOND,
  ttlAutopurge: true,
});

async function answer(request: WorkerRequest): Promise<unknown> {
  if (request.name === 'load') {
    const { model, folder, onnx } = request.input;
    encoders.set(model, await loadEncoder(folder, onnx, THREADS));
    return null;
  }
  const encoder = encoders.get(request.input.model);
  if (!encoder) throw new Error('The model is not loaded');
  const { name, input, party, urgent } = request;
  const keyOf = (ids: readonly number[]): string => `${input.model} ${ids.join()}`;
  const run: Run = async (ids) => recent.get(keyOf(ids)) ?? scheduler.run(encoder, ids, { party, urgent });
  const runAndKeep: Run = async (ids) => {
    const rows = await run(ids);
    recent.set(keyOf(ids), rows);
    return rows;
  };
  switch (name) {
    case 'embed':
      return Promise.all(input.texts.map((text) => embedText(encoder, run, text, input)));
    case 'read': {
      const head = input.head === undefined ? undefined : await headIn(input.head);
      return Promise.all(
        input.texts.map((text) => readTokens(encoder, runAndKeep, text, { ...input, head })),
      );
    }
    case 'rerank':
      return Promise.all(input.texts.map((text) => scorePair(encoder, run, input.query, text)));
    case 'tag':
      return Promise.all(input.sentences.map((words) => tagWords(encoder, run, words)));
  }
}

function headIn(file: string): Promise<TokenHead> {
  const head = heads.get(file) ?? loadTokenHead(file);
  heads.set(file, head);
  return head;
}

function reply(message: WorkerReply): void {
  if (process.connected) process.send?.(message);
}

process.on('message', (request: WorkerRequest) => {
  answer(request).then(
    (output) => reply({ id: request.id, output }),
    (error: unknown) => reply({ id: request.id, error: safeMessage(error) }),
  );
});

// A signal to the whole process group must leave the models running until the server has finished its requests.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());
