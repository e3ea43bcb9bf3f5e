import { MemveilError, safeMessage } from '../../platform/errors.js';
import type { Progress } from '../../platform/progress.js';
import { repeat, type Repeating } from '../../platform/repeat.js';
import { MINUTE, SECOND } from '../../platform/time.js';
import type { ModelSource } from '../hub/catalog.js';
import { folderOf, graphOf, isPulled, pull, type HubOptions } from '../hub/pull.js';
import type { ModelHost } from './host.js';

const RETRY_INTERVAL = SECOND;
const MAX_HUB_BACKOFF = 5 * MINUTE;

/** Keeps one model loaded in the worker. Downloads and loads the model, and retries whenever it is unavailable. */
export class HostedModel {
  /** Whether the model has ever been loaded. */
  hasRun = false;
  #problem: string | null = 'it is still loading';
  #retrying: Repeating | undefined;
  #hubBackoff = 2 * SECOND;
  #askHubAt = 0;
  #starting: Promise<void> | undefined;
  readonly #closing = new AbortController();

  constructor(
    private readonly source: ModelSource,
    private readonly hub: HubOptions,
    private readonly host: ModelHost,
  ) {
    host.onExit(() => (this.#problem ??= 'the model worker stopped'));
  }

  get problem(): string | null {
    return this.#problem === null
      ? null
      : `The model ${this.source.name} is not available: ${this.#problem}.`;
  }

  requireLoaded(): void {
    if (this.problem !== null) throw new MemveilError('unavailable', this.problem);
  }

  /** Resolves after the first attempt, whether or not it succeeded. */
  start(progress?: Progress): Promise<void> {
    this.#starting ??= this.#load(progress).finally(() => {
      if (!this.#closing.signal.aborted)
        this.#retrying = repeat(
          RETRY_INTERVAL,
          () => this.#load(progress),
          () => {},
        );
    });
    return this.#starting;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#starting;
    await this.#retrying?.stop();
  }

  async #load(progress: Progress | undefined): Promise<void> {
    const { source, hub } = this;
    if (this.#problem === null || this.#closing.signal.aborted) return;
    if (!isPulled(source, hub) && performance.now() < this.#askHubAt) return;
    try {
      await pull(source, hub, { progress, signal: this.#closing.signal });
      await this.host.call(
        'load',
        { model: source.name, folder: folderOf(source, hub), onnx: graphOf(source, hub) },
        true,
      );
      this.#problem = null;
      this.hasRun = true;
    } catch (error) {
      const reason = safeMessage(error);
      this.#problem = isPulled(source, hub)
        ? `${reason}. Remove ${folderOf(source, hub)} if its files are damaged`
        : `${reason}. Run "memveil models pull" where the hub can be reached, and copy that folder to MEMVEIL_MODEL_DIR`;
      this.#askHubAt = performance.now() + this.#hubBackoff;
      this.#hubBackoff = Math.min(this.#hubBackoff * 2, MAX_HUB_BACKOFF);
    }
  }
}
