import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { safeMessage } from '../platform/errors.js';
import { SECOND, type Clock } from '../platform/time.js';
import { TextRefused, type Embedder } from './embedder.js';
import { postJson } from './openai-http.js';
import { embedderFailure, overQuota, remoteEmbedder } from './remote-embedder.js';

export interface OpenAiOptions {
  /** Ends in `/v1`. */
  url: string;
  model: string;
  dimensions: number | undefined;
  apiKey: string | undefined;
  requestsPerMinute?: number | undefined;
}

/** Compatible servers accept far fewer inputs than OpenAI does. 32 suits most. */
const TEXTS_PER_REQUEST = 32;
const REFUSALS = [400, 413, 422];
const MAX_ATTEMPTS = 4;
const MAX_RETRY_AFTER_SECONDS = 10;

const Reply = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()) })),
});

/** Any server that speaks OpenAI's `/v1/embeddings`. */
export function openAiEmbedder(options: OpenAiOptions, clock: Clock): Embedder {
  const { model, dimensions, requestsPerMinute } = options;
  // These two are adjusted to what the server turns out to accept.
  let maxTexts = TEXTS_PER_REQUEST;
  let takesDimensions = dimensions === undefined ? false : undefined;

  /** A refused batch may be too large, so it is retried in halves. */
  async function request(input: readonly string[], signal: AbortSignal): Promise<number[][]> {
    const isTried = input.length <= maxTexts;
    const vectors = isTried ? await withOrWithoutDimensions(input, signal) : undefined;
    if (Array.isArray(vectors)) return vectors;
    if (vectors && input.length === 1) throw vectors;
    const half = Math.ceil(input.length / 2);
    const all = [
      ...(await request(input.slice(0, half), signal)),
      ...(await request(input.slice(half), signal)),
    ];
    if (isTried) maxTexts = Math.min(maxTexts, half);
    return all;
  }

  /** vLLM refuses `dimensions` for most models, even if the value is the model's own size. */
  async function withOrWithoutDimensions(
    input: readonly string[],
    signal: AbortSignal,
  ): Promise<number[][] | TextRefused> {
    let refusal = new TextRefused(400);
    for (const sent of takesDimensions === undefined ? [true, false] : [takesDimensions]) {
      const body = { model, input, dimensions: sent ? dimensions : undefined, encoding_format: 'float' };
      const { status, reply } = await postWithRetries(options, body, signal);
      if (REFUSALS.includes(status)) {
        refusal = new TextRefused(status);
        continue;
      }
      if (status >= 300) throw status === 429 ? overQuota() : embedderFailure(`it answered HTTP ${status}`);
      const vectors = vectorsIn(reply, input.length, dimensions);
      takesDimensions = sent;
      return vectors;
    }
    return refusal;
  }

  return remoteEmbedder(
    {
      model: `openai:${model}`,
      dimensions,
      textsAtOnce: TEXTS_PER_REQUEST,
      requestPerText: false,
      requestsPerMinute,
      request,
      failure: (cause) => embedderFailure(safeMessage(cause)),
      close: async () => {},
    },
    clock,
  );
}

/** Retries after HTTP 429. Waits for Retry-After if it is given, or else uses exponential backoff with jitter. */
async function postWithRetries(
  server: OpenAiOptions,
  body: object,
  signal: AbortSignal,
): ReturnType<typeof postJson> {
  for (let attempt = 1; ; attempt++) {
    const answer = await postJson(server, 'embeddings', body, signal);
    const { status, retryAfterSeconds = 0.1 * 2 ** attempt * (1 + Math.random()) } = answer;
    if (status !== 429 || attempt === MAX_ATTEMPTS || retryAfterSeconds > MAX_RETRY_AFTER_SECONDS)
      return answer;
    await sleep(retryAfterSeconds * SECOND, null, { signal });
  }
}

function vectorsIn(reply: unknown, count: number, dimensions: number | undefined): number[][] {
  const data = Reply.safeParse(reply).data?.data;
  if (data?.length !== count) throw embedderFailure('its reply does not hold one vector for each text');
  const size = dimensions ?? data[0]?.embedding.length;
  if (data.some(({ embedding }) => embedding.length !== size))
    throw embedderFailure(`its vectors are not of size ${size}`);
  return data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
}
