import { Readable } from 'node:stream';
import { inject } from 'light-my-request';
import type { ClientOptions } from '../client/transport.js';
import { traceHeaders } from '../platform/steps.js';
import type { Api } from './api.js';

/**
 * A `fetch` that reaches the API with no socket, through the same checks as any request. light-my-request is pinned
 * at 6.6, because later versions depend on a `cookie` that needs Node 22.
 */
export function inProcessFetch(api: Api): NonNullable<ClientOptions['fetch']> {
  return async (url, { method, headers, body }) => {
    const response = await inject((request, reply) => api.routing(request, reply), {
      method: method as 'GET' | 'POST' | 'DELETE',
      url,
      headers: { ...traceHeaders(), ...(headers as Record<string, string>) },
      payload: body as string | undefined,
      // Only a GET can be a download.
      payloadAsStream: method === 'GET',
    });
    const init = { status: response.statusCode, headers: response.headers as Record<string, string> };
    if (method === 'GET') return new Response(Readable.toWeb(response.stream()) as ReadableStream, init);
    // The client only calls `text()` on these replies, and a body stream would cost more than many requests do.
    return Object.assign(new Response(null, init), { text: async () => response.body });
  };
}
