import { setImmediate } from 'node:timers/promises';
import { itemAt } from '../../platform/lists.js';
import type { Encoder } from './encoder.js';

/** A batch is cut at this many tokens, padding included, which bounds how long a query waits for it. */
const BATCH_TOKENS = 256;
/** How far down the queue to look for sequences of a similar length. */
const LOOK_AHEAD = 64;

/** Waiting writes get one batch after this many query batches, so a flood of recalls cannot starve them. */
const URGENT_BATCHES_IN_A_ROW = 4;

interface Waiting {
  encoder: Encoder;
  ids: readonly number[];
  resolve(rows: Float32Array[]): void;
  reject(error: unknown): void;
}

/** Runs one batch at a time, made of whatever is waiting: queries first, then writes in their order. */
export class Scheduler {
  readonly #urgent: Waiting[] = [];
  readonly #ordinary: Waiting[] = [];
  #running = false;

  run(encoder: Encoder, ids: readonly number[], urgent: boolean): Promise<Float32Array[]> {
    return new Promise((resolve, reject) => {
      (urgent ? this.#urgent : this.#ordinary).push({ encoder, ids, resolve, reject });
      if (!this.#running) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#running = true;
    // Lets the caller finish queueing, so that its texts go together.
    await Promise.resolve();
    for (let passedOver = 0; this.#urgent.length + this.#ordinary.length > 0;) {
      const isUrgent = this.#urgent.length > 0 && passedOver < URGENT_BATCHES_IN_A_ROW;
      passedOver = isUrgent && this.#ordinary.length > 0 ? passedOver + 1 : 0;
      const batch = takeBatch(isUrgent ? this.#urgent : this.#ordinary);
      try {
        const results = await itemAt(batch, 0).encoder.run(batch.map(({ ids }) => ids));
        batch.forEach((waiting, i) => waiting.resolve(itemAt(results, i)));
      } catch (error) {
        for (const waiting of batch) waiting.reject(error);
      }
      // Yields to the event loop, to send replies and receive new requests.
      await setImmediate();
    }
    this.#running = false;
  }
}

/** Takes the first sequence in the queue, and others of similar length, which need little padding. */
function takeBatch(queue: Waiting[]): Waiting[] {
  const front = queue.splice(0, LOOK_AHEAD);
  const first = itemAt(front, 0);
  const slack = Math.ceil(first.ids.length / 8);
  const room = Math.max(1, Math.floor(BATCH_TOKENS / (first.ids.length + slack)));
  const batch = front
    .filter(
      ({ encoder, ids }) => encoder === first.encoder && Math.abs(ids.length - first.ids.length) <= slack,
    )
    .slice(0, room);
  queue.unshift(...front.filter((waiting) => !batch.includes(waiting)));
  return batch;
}
