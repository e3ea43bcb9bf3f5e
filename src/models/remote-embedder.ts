import { MemveilError } from '../platform/errors.js';
import { chunks } from '../platform/lists.js';
import { SECOND, type Clock } from '../platform/time.js';
import { toUnitLength, type Embedder, type Purpose } from './embedder.js';
import { rateLimiter } from './rate-limiter.js';

const DEADLINE = { query: 5 * SECOND, passage: 20 * SECOND };
/** After a time-out, calls fail at once for this long, so that a hanging server does not slow every request. */
const PAUSE_AFTER_TIMEOUT = 5 * SECOND;

/** The part of a remote embedder that is specific to its provider. */
export interface EmbeddingService extends Pick<Embedder, 'model' | 'dimensions' | 'close'> {
  textsAtOnce: number;
  /** True if each text counts as a request against the quota. False if a whole batch counts as one. */
  requestPerText: boolean;
  requestsPerMinute: number | undefined;
  /** One vector for each text. */
  request(texts: readonly string[], signal: AbortSignal): Promise<number[][]>;
  /** Translates a provider's error. The original message may contain input, and must not be quoted. */
  failure(cause: unknown): MemveilError;
}

/** Adds batching, rate limiting and deadlines, and remembers the last failure. */
export function remoteEmbedder({ textsAtOnce, ...service }: EmbeddingService, clock: Clock): Embedder {
  let problem: string | null = null;
  let pausedUntil = 0;
  const waitForQuota = rateLimiter(service.requestsPerMinute);
  const calls = new Set<AbortController>();

  async function request(texts: readonly string[], purpose: Purpose): Promise<Float32Array[]> {
    const call = new AbortController();
    const { signal } = call;
    let timer: NodeJS.Timeout | undefined;
    calls.add(call);
    try {
      await waitForQuota(service.requestPerText ? texts.length : 1, purpose, signal);
      timer = setTimeout(() => call.abort(new DOMException('', 'TimeoutError')), DEADLINE[purpose]);
      const vectors = (await service.request(texts, signal)).map((vector) =>
        toUnitLength(Float32Array.from(vector)),
      );
      problem = null;
      return vectors;
    } catch (cause) {
      if (signal.aborted) pausedUntil = clock() + PAUSE_AFTER_TIMEOUT;
      const error =
        cause instanceof MemveilError ? cause : service.failure(signal.aborted ? signal.reason : cause);
      problem = error.message;
      throw error;
    } finally {
      clearTimeout(timer);
      calls.delete(call);
    }
  }

  return {
    model: service.model,
    dimensions: service.dimensions,
    remote: true,
    start: async () => {},
    close() {
      for (const call of calls) call.abort();
      return service.close();
    },
    problem: () => problem,

    async embed(texts, purpose) {
      if (problem !== null && clock() < pausedUntil) throw new MemveilError('unavailable', problem);
      const vectors: Float32Array[] = [];
      for (const batch of chunks(texts, textsAtOnce)) vectors.push(...(await request(batch, purpose)));
      return vectors;
    },
  };
}

export function overQuota(): MemveilError {
  const advice =
    "Set MEMVEIL_EMBEDDER_REQUESTS_PER_MINUTE to this server's share of the quota, or have the quota raised.";
  return new MemveilError('unavailable', `The embedder is over a quota. ${advice}`);
}

export function embedderFailure(reason: string): MemveilError {
  return new MemveilError(
    'unavailable',
    `The embedder failed: ${reason}. Check the MEMVEIL_EMBEDDER_* settings.`,
  );
}
