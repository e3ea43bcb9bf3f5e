import { MemveilError } from '../platform/errors.js';
import { SECOND, type Clock, type Instant } from '../platform/time.js';

/** A burst is accepted whole. New requests are refused only once a queue has waited this long, or is this long. */
const MAX_WAIT = SECOND;
const MAX_LENGTH = 2000;
/** A request starts after so many turns at the latest, even if connections keep coming. */
const MOST_SKIPPED_TURNS = 32;

interface WaitingRequest {
  since: Instant;
  start(): void;
}

interface Queue {
  waiting: Set<WaitingRequest>;
  running: number;
}

/**
 * Decides when each request may start. Requests wait in named queues, which are served round-robin and share
 * `concurrency` slots equally. So a caller who sends too much fills only their own queue.
 */
export class FairQueue {
  /** The queues that have waiting or running requests. The queue that was served last comes last. */
  readonly #queues = new Map<string, Queue>();
  #isStartScheduled = false;
  #hasJustAccepted = false;
  #skippedTurns = 0;

  constructor(
    private readonly concurrency: number,
    private readonly clock: Clock,
  ) {}

  /** Runs `work` once the named queue has a slot for it. If that queue is full, rejects at once as `overloaded`. */
  async run<T>(name: string, work: () => T | Promise<T>): Promise<T> {
    const queue = this.#queues.get(name) ?? { waiting: new Set(), running: 0 };
    const since = this.clock();
    if (this.#isFull(queue, since))
      throw new MemveilError(
        'overloaded',
        'Too many requests are waiting. This request was not started; try again.',
      );
    this.#queues.set(name, queue);
    this.#scheduleStart();
    await new Promise<void>((start) => queue.waiting.add({ since, start }));
    try {
      return await work();
    } finally {
      if (--queue.running + queue.waiting.size === 0) this.#queues.delete(name);
      this.#scheduleStart();
    }
  }

  /**
   * Node accepts one connection in each turn of the event loop, in the order of their arrival. More may be waiting
   * behind this one, so no request starts in this turn. That keeps the turns short until all are accepted.
   */
  noteConnection(): void {
    this.#hasJustAccepted = true;
  }

  /** A queue shorter than `concurrency` is never full: its long wait may come from a pause of the process. */
  #isFull({ waiting }: Queue, now: Instant): boolean {
    const [oldest] = waiting;
    const isOverdue = now - (oldest?.since ?? now) > MAX_WAIT;
    return waiting.size >= MAX_LENGTH || (isOverdue && waiting.size >= this.concurrency);
  }

  /**
   * One request starts in each turn of the event loop, after the sockets have been read. Otherwise CPU-bound requests
   * would pile up in the sockets, where they can be neither counted nor refused.
   */
  #scheduleStart(): void {
    if (this.#isStartScheduled || this.#queues.size === 0) return;
    this.#isStartScheduled = true;
    setImmediate(() => {
      this.#isStartScheduled = false;
      const skips = this.#hasJustAccepted && this.#skippedTurns < MOST_SKIPPED_TURNS;
      this.#hasJustAccepted = false;
      this.#skippedTurns = skips ? this.#skippedTurns + 1 : 0;
      if (skips) this.#scheduleStart();
      else this.#startOne();
    });
  }

  #startOne(): void {
    const share = this.concurrency / this.#queues.size;
    for (const [name, queue] of this.#queues) {
      const [request] = queue.waiting;
      if (!request || queue.running >= share) continue;
      queue.waiting.delete(request);
      queue.running++;
      this.#queues.delete(name);
      this.#queues.set(name, queue);
      this.#scheduleStart();
      return request.start();
    }
  }
}
