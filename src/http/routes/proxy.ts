import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Problem } from '../../contract/common.js';
import { LIMITS } from '../../domain/limits.js';
import { MemveilError } from '../../platform/errors.js';
import type { Provider } from '../../proxy/format.js';
import { anthropicMessages } from '../../proxy/formats/anthropic.js';
import { chatCompletions } from '../../proxy/formats/chat-completions.js';
import { responses } from '../../proxy/formats/responses.js';
import { passBack, type ProxyReply } from '../../proxy/pass-back.js';
import { prepare } from '../../proxy/prepare.js';
import { readCall } from '../../proxy/read-call.js';
import { callUpstream, type Upstream, type Upstreams } from '../../proxy/upstream.js';
import type { Services } from '../../services.js';
import type { Enqueue } from '../admission.js';
import type { Api } from '../api.js';
import { problemHandler } from '../problems.js';

const FORMATS = [chatCompletions, responses, anthropicMessages];
const URL_SETTINGS = { openai: 'MEMVEIL_UPSTREAM_URL', anthropic: 'MEMVEIL_ANTHROPIC_URL' };

const ModelName = z
  .string()
  .regex(/^\w[\w.:/@-]{0,199}$/, "must be a model's id")
  .refine((id) => !id.includes('..'), "must be a model's id");
/** Only these query fields are passed on. */
const Query = z.object({
  beta: z.literal('true').optional(),
  limit: z
    .string()
    .regex(/^\d{1,4}$/, 'must be a number')
    .optional(),
  after_id: ModelName.optional(),
  before_id: ModelName.optional(),
});

/** The providers' own routes. They take and give the providers' formats, so the OpenAPI document leaves them out. */
export function proxyRoutes(api: Api, services: Services, upstreams: Upstreams, enqueue: Enqueue): void {
  // A call waits for the provider far longer than it works, so it takes a slot of the queue only while it is masked.
  const config = { skipsQueue: true, takesApiKeyHeader: true };
  const common = {
    schema: { hide: true, querystring: Query },
    errorHandler: problemHandler(services.log, providerError),
  };

  function upstreamOf(provider: Provider): Upstream {
    const upstream = upstreams[provider];
    if (!upstream)
      throw new MemveilError('not_found', `The proxy is off. Set ${URL_SETTINGS[provider]} to turn it on.`);
    return upstream;
  }

  for (const format of FORMATS)
    api.post(
      `/v1${format.path}`,
      { ...common, config: { ...config, scope: 'memory:write' }, bodyLimit: LIMITS.proxyBodyBytes },
      async (request, reply) => {
        const { caller, headers, query } = request;
        const [upstream, signal] = [upstreamOf(format.provider), untilClosed(reply)];
        const call = await readCall(services, caller, format, request);
        const { request: body, ...prepared } = await enqueue(caller, () => prepare(services, call));
        const answer = await callUpstream(upstream, {
          path: format.path + searchOf(query),
          headers,
          body,
          signal,
        });
        return send(reply, await passBack(format, prepared, answer));
      },
    );

  for (const url of ['/v1/models', '/v1/models/*'])
    api.get(
      url,
      {
        ...common,
        config: { ...config, scope: 'any' },
        schema: { ...common.schema, params: z.object({ '*': ModelName.optional() }) },
      },
      async (request, reply) => {
        const {
          headers,
          params: { '*': model },
          query,
        } = request;
        const path = `/models${model === undefined ? '' : `/${model}`}${searchOf(query)}`;
        return send(
          reply,
          await callUpstream(upstreamOf(providerOf(request)), { path, headers, signal: untilClosed(reply) }),
        );
      },
    );

  api.all('/v1/*', { ...common, config: { ...config, scope: 'any' }, onRequest: refuse }, refuse);
}

function refuse(): never {
  const routes = FORMATS.map(({ path }) => `POST /v1${path}`).join(', ');
  throw new MemveilError(
    'not_found',
    `The proxy serves only ${routes} and GET /v1/models. It passes on nothing that it cannot mask.`,
  );
}

function send(reply: FastifyReply, { status, headers, body }: ProxyReply): FastifyReply {
  return reply.code(status).headers(headers).send(body);
}

/** A client that hangs up cancels its call. */
function untilClosed({ raw }: FastifyReply): AbortSignal {
  const controller = new AbortController();
  if (raw.destroyed) controller.abort();
  raw.once('close', () => controller.abort());
  return controller.signal;
}

function searchOf(query: z.infer<typeof Query>): string {
  const search = new URLSearchParams(query as Record<string, string>).toString();
  return search && `?${search}`;
}

function providerOf({ url, headers }: FastifyRequest): Provider {
  return url.startsWith('/v1/messages') || 'anthropic-version' in headers ? 'anthropic' : 'openai';
}

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
};

/** An error that the clients of both providers read. */
function providerError({ status, detail, code, field }: Problem): object {
  const type = ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error');
  return { type: 'error', error: { type, message: `memveil: ${detail}`, code, param: field ?? null } };
}
