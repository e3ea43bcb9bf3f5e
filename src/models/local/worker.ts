/** A program: hosts all local models for the process that forked it. */
import { availableParallelism } from 'node:os';
import { safeMessage } from '../../domain/errors.js';
import { itemAt } from '../../domain/lists.js';
import { toUnitLength } from '../embedder.js';
import { loadEncoder, type Encoder } from './encoder.js';
import type { WorkerReply, WorkerRequest } from './protocol.js';
import { Scheduler } from './scheduler.js';

/** One core is left to the server. Small models gain nothing beyond four. */
const THREADS = Math.min(4, Math.max(1, availableParallelism() - 1));

const encoders = new Map<string, Encoder>();
const scheduler = new Scheduler();

async function answer(request: WorkerRequest): Promise<unknown> {
  if (request.name === 'load') {
    const { model, folder, onnx } = request.input;
    encoders.set(model, await loadEncoder(folder, onnx, THREADS));
    return null;
  }
  const encoder = encoders.get(request.input.model);
  if (!encoder) throw new Error('The model is not loaded');
  return Promise.all(
    request.input.texts.map(async (text) =>
      meanOf(await scheduler.run(encoder, encoder.tokenise(text), request.urgent)),
    ),
  );
}

function meanOf(rows: readonly Float32Array[]): Float32Array {
  const sum = new Float32Array(itemAt(rows, 0).length);
  for (const row of rows) for (let i = 0; i < sum.length; i++) sum[i]! += row[i]!;
  return toUnitLength(sum);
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
process.on('SIGINT', () => {});
process.on('SIGTERM', () => {});
process.on('disconnect', () => process.exit());
