import { Readable } from 'node:stream';
import type { ClientOptions } from '../client/transport.js';
import { traceHeaders } from '../domain/steps.js';
import type { Api } from './api.js';

/** A `fetch` that reaches the API with no socket, through the same checks as any request. */
export function inProcessFetch(api: Api): NonNullable<ClientOptions['fetch']> {
  return async (url, { method, headers, body }) => {
    const response = await api.inject({
      method: method as 'GET' | 'POST' | 'DELETE',
      url,
      headers: { ...traceHeaders(), ...(headers as Record<string, string>) },
      payload: body as string | undefined,
      payloadAsStream: true,
    });
    const { statusCode: status } = response;
    const stream = Readable.toWeb(response.stream()) as ReadableStream<Uint8Array>;
    return new Response(status === 204 ? null : stream, {
      status,
      headers: response.headers as Record<string, string>,
    });
  };
}
