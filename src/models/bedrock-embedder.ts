import type { BedrockRuntime } from '@aws-sdk/client-bedrock-runtime';
import { z } from 'zod';
import { explainAwsError } from '../platform/aws.js';
import { MemveilError, safeMessage } from '../platform/errors.js';
import type { Clock } from '../platform/time.js';
import { TextRefused, type Embedder } from './embedder.js';
import { embedderFailure, overQuota, remoteEmbedder } from './remote-embedder.js';

export const TITAN = { model: 'amazon.titan-embed-text-v2:0', sizes: [1024, 512, 256] } as const;

export interface BedrockOptions {
  model: string;
  dimensions: number;
  /** Overrides the region's endpoint. */
  endpoint: string | undefined;
  requestsPerMinute?: number | undefined;
}

/** Titan takes one text a call. */
const CALLS_AT_ONCE = 8;
const MAX_ATTEMPTS = 5;

const Reply = z.object({ embedding: z.array(z.number()) });

/** Amazon Titan Text Embeddings V2, on Bedrock. Region and credentials come from the SDK's usual sources. */
export function bedrockEmbedder(
  { model, dimensions, endpoint, requestsPerMinute }: BedrockOptions,
  clock: Clock,
): Embedder {
  let client: Promise<BedrockRuntime> | undefined;

  async function embedOne(inputText: string, abortSignal: AbortSignal): Promise<number[]> {
    const body = JSON.stringify({ inputText, dimensions, normalize: true });
    const input = { modelId: model, contentType: 'application/json', accept: 'application/json', body };
    const reply = await (await (client ??= connect(endpoint))).invokeModel(input, { abortSignal });
    const { embedding } = Reply.safeParse(JSON.parse(reply.body.transformToString())).data ?? {};
    if (embedding?.length !== dimensions)
      throw embedderFailure(`its reply holds no vector of size ${dimensions}`);
    return embedding;
  }

  return remoteEmbedder(
    {
      model: `bedrock:${model}`,
      dimensions,
      // One batch of parallel calls must not use up a small quota.
      textsAtOnce: Math.min(CALLS_AT_ONCE, Math.ceil((requestsPerMinute ?? Infinity) / 60)),
      requestPerText: true,
      requestsPerMinute,
      request: (texts, signal) => Promise.all(texts.map((text) => embedOne(text, signal))),
      failure,
      close: async () => (await client)?.destroy(),
    },
    clock,
  );
}

async function connect(endpoint: string | undefined): Promise<BedrockRuntime> {
  const { BedrockRuntime } = await import('@aws-sdk/client-bedrock-runtime');
  const { NodeHttpHandler } = await import('@smithy/node-http-handler');
  // The SDK's default handler for Bedrock opens a new HTTP/2 connection for every call.
  return new BedrockRuntime({ endpoint, maxAttempts: MAX_ATTEMPTS, requestHandler: new NodeHttpHandler() });
}

function failure(cause: unknown): MemveilError {
  if (!(cause instanceof Error)) return embedderFailure(safeMessage(cause));
  // Bedrock throws the same exception for a wrong model id as for a refused text.
  if (cause.name === 'ValidationException' && !/model identifier/i.test(cause.message))
    return new TextRefused(400);
  if (cause.name === 'ThrottlingException') return overQuota();
  const explained = explainAwsError('Bedrock', cause);
  return explained ? new MemveilError('unavailable', explained) : embedderFailure(safeMessage(cause));
}
