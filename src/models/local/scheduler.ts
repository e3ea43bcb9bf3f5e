import { setImmediate } from 'node:timers/promises';
import { itemAt } from '../../platform/lists.js';
import type { Encoder } from './encoder.js';
import type { Priority } from './protocol.js';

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

interface Queues {
  urgent: Waiting[];
  ordinary: Waiting[];
  /** How many urgent batches in a row have gone ahead of the ordinary queue. */
  passedOver: number;
}

/** Runs one batch at a time. Parties take turns. Each party's queries go first, then its writes in their order. */
export class Scheduler {
  /** The parties with work. The party that was served last comes last. */
  readonly #parties = new Map<string, Queues>();

  run(encoder: Encoder, ids: readonly number[], { party, urgent }: Priority): Promise<Float32Array[]> {
    return new Promise((resolve, reject) => {
      const isIdle = this.#parties.size === 0;
      const queues = this.#parties.get(party) ?? { urgent: [], ordinary: [], passedOver: 0 };
      this.#parties.set(party, queues);
      (urgent ? queues.urgent : queues.ordinary).push({ encoder, ids, resolve, reject });
      if (isIdle) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    // Lets the caller finish queueing, so that its texts go together.
    await Promise.resolve();
    for (const [party, queues] of this.#parties) {
      await runBatch(takeBatch(nextOf(queues)));
      // Yields to the event loop, to send replies and receive new requests.
      await setImmediate();
      this.#parties.delete(party);
      if (queues.urgent.length + queues.ordinary.length > 0) this.#parties.set(party, queues);
    }
  }
}

function nextOf(queues: Queues): Waiting[] {
  const { urgent, ordinary, passedOver } = queues;
  const isUrgent = urgent.length > 0 && passedOver < URGENT_BATCHES_IN_A_ROW;
  queues.passedOver = isUrgent && ordinary.length > 0 ? passedOver + 1 : 0;
  return isUrgent ? urgent : ordinary;
}

async function runBatch(batch: readonly Waiting[]): Promise<void> {
  try {
    const results = await itemAt(batch, 0).encoder.run(batch.map(({ ids }) => ids));
    batch.forEach((waiting, i) => waiting.resolve(itemAt(results, i)));
  } catch (error) {
    for (const waiting of batch) waiting.reject(error);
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
