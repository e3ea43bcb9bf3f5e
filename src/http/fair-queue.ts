import { MemveilError } from '../platform/errors.js';
import { SECOND, type Clock, type Instant } from '../platform/time.js';

/** A burst is taken whole. Only once a line has stood for this long, or has grown this long, are newcomers refused. */
const LONGEST_STANDING = SECOND;
const LONGEST_LINE = 2000;

/** One request's claim to be served. */
interface Ticket {
  since: Instant;
  start(): void;
}

interface Line {
  waiting: Set<Ticket>;
  running: number;
}

/**
 * Decides when each request may start. It waits in a named line, the lines take turns, and the busy ones share
 * `concurrency` equally. So whoever sends too much is the one who waits and is refused.
 */
export class FairQueue {
  /** Those that have requests. The one that last had a turn stands last. */
  readonly #lines = new Map<string, Line>();
  #isTurnDue = false;

  constructor(
    private readonly concurrency: number,
    private readonly clock: Clock,
  ) {}

  /** Does `work` when its turn has come, or rejects at once as `overloaded`. */
  async take<T>(name: string, work: () => T | Promise<T>): Promise<T> {
    const line = this.#lines.get(name) ?? { waiting: new Set(), running: 0 };
    const since = this.clock();
    if (this.#isFull(line, since))
      throw new MemveilError(
        'overloaded',
        'Too many requests are waiting. This one was not begun; try again.',
      );
    this.#lines.set(name, line);
    this.#callNext();
    await new Promise<void>((start) => line.waiting.add({ since, start }));
    try {
      return await work();
    } finally {
      if (--line.running + line.waiting.size === 0) this.#lines.delete(name);
      this.#callNext();
    }
  }

  /** A line that could all run at once is no backlog, even if a pause of the process has made it stand. */
  #isFull({ waiting }: Line, now: Instant): boolean {
    const [first] = waiting;
    const hasStood = now - (first?.since ?? now) > LONGEST_STANDING;
    return waiting.size >= LONGEST_LINE || (hasStood && waiting.size >= this.concurrency);
  }

  /**
   * One request starts in each turn of the event loop, after the sockets have been read. Work for the processor
   * would otherwise pile up in the sockets, where nobody can see it or refuse it.
   */
  #callNext(): void {
    if (this.#isTurnDue || this.#lines.size === 0) return;
    this.#isTurnDue = true;
    setImmediate(() => {
      this.#isTurnDue = false;
      this.#startOne();
    });
  }

  #startOne(): void {
    const share = this.concurrency / this.#lines.size;
    for (const [name, line] of this.#lines) {
      const [ticket] = line.waiting;
      if (!ticket || line.running >= share) continue;
      line.waiting.delete(ticket);
      line.running++;
      this.#lines.delete(name);
      this.#lines.set(name, line);
      this.#callNext();
      return ticket.start();
    }
  }
}
