import { MemveilError } from '../domain/errors.js';
import { chunks } from '../domain/lists.js';
import { SECOND, type Clock } from '../domain/time.js';
import { toUnitLength, type Embedder } from './embedder.js';

const DEADLINE = { query: 5 * SECOND, passage: 20 * SECOND };
/** After a time-out, calls fail at once for this long, so that a hanging server does not slow every request. */
const PAUSE_AFTER_TIMEOUT = 5 * SECOND;

/** An embedder that is a service. */
export interface EmbeddingService extends Pick<Embedder, 'model' | 'dimensions' | 'close'> {
  textsAtOnce: number;
  /** One vector for each text. */
  request(texts: readonly string[], signal: AbortSignal): Promise<number[][]>;
  /** Words for a foreign error, which may not be quoted. */
  failure(cause: unknown): MemveilError;
}

/** Adds batching, deadlines and the record of the last failure. */
export function remoteEmbedder({ textsAtOnce, ...service }: EmbeddingService, clock: Clock): Embedder {
  let problem: string | null = null;
  let pausedUntil = 0;

  async function request(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[]> {
    try {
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
    }
  }

  return {
    model: service.model,
    dimensions: service.dimensions,
    remote: true,
    start: async () => {},
    close: () => service.close(),
    problem: () => problem,

    async embed(texts, purpose) {
      if (problem !== null && clock() < pausedUntil) throw new MemveilError('unavailable', problem);
      const vectors: Float32Array[] = [];
      for (const batch of chunks(texts, textsAtOnce))
        vectors.push(...(await request(batch, AbortSignal.timeout(DEADLINE[purpose]))));
      return vectors;
    },
  };
}

export function embedderFailure(reason: string): MemveilError {
  return new MemveilError(
    'unavailable',
    `The embedder failed: ${reason}. Check the MEMVEIL_EMBEDDER_* settings.`,
  );
}
