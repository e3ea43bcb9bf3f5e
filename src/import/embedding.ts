import { catchUp } from '../indexing/outbox.js';
import { urgently } from '../models/tagger.js';
import { safeMessage } from '../platform/errors.js';
import type { Services } from '../services.js';

/** While one run stores its vectors, the other runs keep the model busy. */
const RUNS = 4;
/** How many records the ledger may be ahead of the vectors. */
const LEAD = 2_000;

/**
 * Embeds from the outbox, beside the writes. A user's batches must be committed in order, and if each also waited
 * for its vectors, the model would stand idle while the next was masked and sealed.
 */
export class Embedding {
  #running = 0;
  #behind = 0;
  #hasFailed = false;
  readonly #waiting: (() => void)[] = [];

  constructor(private readonly services: Services) {}

  /**
   * The services that the writes use. They have no embedder, and their tagging goes ahead of the queued passages, so that
   * a write does not wait for the whole queue. If the heads' encoder also makes the vectors, the writes keep the
   * embedder, so that no text is encoded twice.
   */
  servicesForWriting(): Services {
    const { embedder, encoder, tagger } = this.services;
    return {
      ...this.services,
      embedder: embedder?.model === encoder?.model ? embedder : null,
      tagger: tagger && urgently(tagger),
    };
  }

  /** Call this after committing records. It resolves once the vectors have caught up enough for more. */
  async follow(records: number): Promise<void> {
    if (!this.services.embedder || this.#hasFailed) return;
    this.#behind += records;
    for (let idle = RUNS - this.#running; idle > 0; idle--) void this.#run();
    await this.#until(() => this.#behind < LEAD);
  }

  /** Waits for the indexes. If one is still behind, returns the reason. */
  async finish(): Promise<string | null> {
    await this.#until(() => false);
    return catchUp(this.services).catch(safeMessage);
  }

  async #run(): Promise<void> {
    this.#running++;
    const onDone = (jobs: number): void => {
      this.#behind = Math.max(0, this.#behind - jobs);
      this.#wake();
    };
    const problem = await catchUp(this.services, { indexes: ['vector'], onDone }).catch(safeMessage);
    // The records are safe in the outbox, so the import goes on without an embedder that is down.
    if (problem !== null) this.#hasFailed = true;
    this.#behind = 0;
    this.#running--;
    this.#wake();
  }

  async #until(isMet: () => boolean): Promise<void> {
    while (this.#running > 0 && !isMet()) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  #wake(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
