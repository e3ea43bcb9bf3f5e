/** Calls the provider that the operator configured, and no other address. */
import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { MemveilError, safeMessage } from '../platform/errors.js';
import { MINUTE } from '../platform/time.js';
import type { Provider } from './format.js';

export interface Upstream {
  provider: Provider;
  /** Ends before the route, usually in `/v1`. */
  url: string;
  apiKey: string | undefined;
}

export type Upstreams = Partial<Record<Provider, Upstream>>;

export interface UpstreamReply {
  status: number;
  headers: Record<string, string>;
  body: Dispatcher.ResponseData['body'];
}

/** No other header is passed on in either direction, since any other may name the user or hold a key. */
const REQUEST_HEADERS = /^(?:anthropic-version|anthropic-beta|openai-beta)$/;
const REPLY_HEADERS =
  /^(?:content-type|retry-after(?:-ms)?|x-should-retry|(?:x-)?request-id|openai-processing-ms|(?:x-|anthropic-)?ratelimit.*|anthropic-(?:priority|fast)-.*)$/;

/** The providers' own clients wait as long. */
const LONGEST_SILENCE = 10 * MINUTE;

/** Made on first use, so that a server with no proxy does not load undici. */
let agent: Promise<Dispatcher> | undefined;

export async function callUpstream(
  { provider, url, apiKey }: Upstream,
  {
    path,
    headers,
    body,
    signal,
  }: { path: string; headers: IncomingHttpHeaders; body?: string | undefined; signal: AbortSignal },
): Promise<UpstreamReply> {
  agent ??= import('undici').then(
    ({ Agent }) => new Agent({ headersTimeout: LONGEST_SILENCE, bodyTimeout: LONGEST_SILENCE }),
  );
  const { origin, pathname, search } = new URL(url + path);
  const reply = await (
    await agent
  )
    .request({
      origin,
      path: pathname + search,
      method: body ? 'POST' : 'GET',
      headers: {
        ...(provider === 'anthropic' && { 'anthropic-version': '2023-06-01' }),
        ...only(headers, REQUEST_HEADERS),
        ...(body && { 'content-type': 'application/json' }),
        ...(apiKey !== undefined &&
          (provider === 'anthropic' ? { 'x-api-key': apiKey } : { authorization: `Bearer ${apiKey}` })),
      },
      body: body ?? null,
      signal,
    })
    .catch(failUpstream);
  if (reply.statusCode >= 300 && reply.statusCode < 400) {
    await reply.body.dump();
    throw new MemveilError(
      'upstream_failed',
      'The provider answered with a redirect, which is never followed. Check its URL in the settings.',
    );
  }
  return { status: reply.statusCode, headers: only(reply.headers, REPLY_HEADERS), body: reply.body };
}

/** For a `catch`. */
export function failUpstream(cause: unknown): never {
  throw new MemveilError('upstream_failed', `The call to the provider failed (${safeMessage(cause)}).`, {
    cause,
  });
}

function only(headers: IncomingHttpHeaders, names: RegExp): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (names.test(name) ? [[name, String(value)]] : [])),
  );
}
