import type { Llm } from '../models/llm.js';
import { safeMessage } from '../platform/errors.js';
import type { Clock, Instant } from '../platform/time.js';

export interface Fault {
  /** Safe to show: it has no content. */
  message: string;
  since: Instant;
}

/** What is failing in this process, and since when. */
export class Faults {
  readonly startedAt: Instant;
  readonly #open = new Map<string, Fault>();

  constructor(private readonly clock: Clock) {
    this.startedAt = clock();
  }

  of(name: string): Fault | undefined {
    return this.#open.get(name);
  }

  /** Null says that the part works. A fault keeps its first time until then. */
  note(name: string, message: string | null): Fault | undefined {
    if (message === null) this.#open.delete(name);
    else this.#open.set(name, { message, since: this.of(name)?.since ?? this.clock() });
    return this.of(name);
  }

  /** Notes how a piece of work ends. */
  async watch<T>(name: string, work: Promise<T>): Promise<T> {
    try {
      const result = await work;
      this.note(name, null);
      return result;
    } catch (error) {
      this.note(name, safeMessage(error));
      throw error;
    }
  }

  watchLlm(llm: Llm): Llm {
    return { model: llm.model, complete: (...call) => this.watch('llm', llm.complete(...call)) };
  }
}
