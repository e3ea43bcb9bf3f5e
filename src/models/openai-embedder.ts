import { z } from 'zod';
import { MemveilError, safeMessage } from '../domain/errors.js';
import { chunks } from '../domain/lists.js';
import { SECOND, type Clock } from '../domain/time.js';
import { TextRefused, toUnitLength, type Embedder } from './embedder.js';
import { postJson } from './openai-http.js';

export interface OpenAiOptions {
  /** Ends in `/v1`. */
  url: string;
  model: string;
  dimensions: number | undefined;
  apiKey: string | undefined;
}

/** Compatible servers take far fewer inputs than OpenAI does; 32 suits the strictest common one. */
const TEXTS_PER_REQUEST = 32;
const DEADLINE = { query: 5 * SECOND, passage: 20 * SECOND };
/** After a time-out, calls fail at once for this long, so that a hanging server does not slow every request. */
const PAUSE_AFTER_TIMEOUT = 5 * SECOND;

const Reply = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()) })),
});

/** Any server that speaks OpenAI's `/v1/embeddings`. */
export function openAiEmbedder({ url, model, dimensions, apiKey }: OpenAiOptions, clock: Clock): Embedder {
  let problem: string | null = null;
  let pausedUntil = 0;

  async function request(input: readonly string[], deadline: number): Promise<Float32Array[]> {
    const body = { model, input, dimensions, encoding_format: 'float' };
    const { status, reply } = await postJson(
      { url, apiKey },
      'embeddings',
      body,
      AbortSignal.timeout(deadline),
    );
    if (status >= 300)
      throw [400, 413, 422].includes(status)
        ? new TextRefused(status)
        : failure(`it answered HTTP ${status}`);
    const data = Reply.safeParse(reply).data?.data;
    if (data?.length !== input.length) throw failure('its reply does not hold one vector for each text');
    const size = dimensions ?? data[0]?.embedding.length;
    if (data.some(({ embedding }) => embedding.length !== size))
      throw failure(`its vectors are not of size ${size}`);
    return data
      .toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))
      .map(({ embedding }) => toUnitLength(Float32Array.from(embedding)));
  }

  return {
    model: `openai:${model}`,
    dimensions,
    start: async () => {},
    close: async () => {},
    problem: () => problem,

    async embed(texts, purpose) {
      if (problem !== null && clock() < pausedUntil) throw new MemveilError('unavailable', problem);
      try {
        const vectors: Float32Array[] = [];
        for (const batch of chunks(texts, TEXTS_PER_REQUEST))
          vectors.push(...(await request(batch, DEADLINE[purpose])));
        problem = null;
        return vectors;
      } catch (cause) {
        if (cause instanceof Error && cause.name === 'TimeoutError')
          pausedUntil = clock() + PAUSE_AFTER_TIMEOUT;
        const error = cause instanceof MemveilError ? cause : failure(safeMessage(cause));
        problem = error.message;
        throw error;
      }
    },
  };
}

function failure(reason: string): MemveilError {
  return new MemveilError(
    'unavailable',
    `The embedder failed: ${reason}. Check the MEMVEIL_EMBEDDER_* settings.`,
  );
}
