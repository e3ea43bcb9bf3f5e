import { z } from 'zod';
import { safeMessage } from '../domain/errors.js';
import type { Clock } from '../domain/time.js';
import { TextRefused, type Embedder } from './embedder.js';
import { postJson } from './openai-http.js';
import { embedderFailure, remoteEmbedder } from './remote-embedder.js';

export interface OpenAiOptions {
  /** Ends in `/v1`. */
  url: string;
  model: string;
  dimensions: number | undefined;
  apiKey: string | undefined;
}

/** Compatible servers take far fewer inputs than OpenAI does; 32 suits the strictest common one. */
const TEXTS_PER_REQUEST = 32;

const Reply = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()) })),
});

/** Any server that speaks OpenAI's `/v1/embeddings`. */
export function openAiEmbedder({ url, model, dimensions, apiKey }: OpenAiOptions, clock: Clock): Embedder {
  async function request(input: readonly string[], signal: AbortSignal): Promise<number[][]> {
    const body = { model, input, dimensions, encoding_format: 'float' };
    const { status, reply } = await postJson({ url, apiKey }, 'embeddings', body, signal);
    if (status >= 300)
      throw [400, 413, 422].includes(status)
        ? new TextRefused(status)
        : embedderFailure(`it answered HTTP ${status}`);
    const data = Reply.safeParse(reply).data?.data;
    if (data?.length !== input.length)
      throw embedderFailure('its reply does not hold one vector for each text');
    const size = dimensions ?? data[0]?.embedding.length;
    if (data.some(({ embedding }) => embedding.length !== size))
      throw embedderFailure(`its vectors are not of size ${size}`);
    return data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
  }

  return remoteEmbedder(
    {
      model: `openai:${model}`,
      dimensions,
      textsAtOnce: TEXTS_PER_REQUEST,
      request,
      failure: (cause) => embedderFailure(safeMessage(cause)),
      close: async () => {},
    },
    clock,
  );
}
