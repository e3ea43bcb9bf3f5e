import { userFor } from '../../auth/permissions.js';
import { Memveil } from '../../client/memveil.js';
import { UserQuery } from '../../contract/common.js';
import { invalidField, MemveilError } from '../../platform/errors.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { inProcessFetch } from '../in-process.js';
import { withUser } from '../input.js';

/** MCP over streamable HTTP, with no sessions. Each tool then calls the API with the request's own credential. */
export function mcpRoutes(api: Api, services: Services): void {
  api.route({
    method: ['POST', 'GET', 'DELETE'],
    url: '/mcp',
    // Each tool call is itself a queued request. If MCP requests took every slot, those calls would deadlock.
    config: { scope: 'memory:read', skipsQueue: true },
    schema: { hide: true, querystring: UserQuery },
    async handler(request) {
      const { caller, headers, method, body } = request;
      // The MCP specification requires this check, against DNS rebinding.
      if (
        headers.origin !== undefined &&
        !(URL.canParse(headers.origin) && new URL(headers.origin).host === headers.host)
      )
        throw new MemveilError('forbidden', 'A web page from another origin may not call /mcp.', {
          field: 'Origin',
        });
      const { userId } = withUser(request);
      if (userId === undefined && caller.user === null)
        throw invalidField('Memveil-User', 'is required, unless the credential is bound to a user');
      await userFor(services.tenants, caller, userId);

      // Loaded on first use, so that a server with no MCP callers does not spend memory on it.
      const [{ createMcpHandler }, { mcpServer }] = await Promise.all([
        import('@modelcontextprotocol/server'),
        import('../../mcp/tools.js'),
      ]);
      const apiKey = headers.authorization?.split(' ').at(-1);
      const memveil = new Memveil({ url: 'http://memveil', apiKey, fetch: inProcessFetch(api), retries: 0 });
      // The tools never change, so there is nothing to subscribe to, and no stream to keep a shutdown waiting.
      const handler = createMcpHandler(() => mcpServer(memveil, { userId, reveal: false }), {
        maxSubscriptions: 0,
      });
      const passed = Object.entries(headers).flatMap(([name, value]) =>
        typeof value === 'string' ? [[name, value] as [string, string]] : [],
      );
      return handler.fetch(new Request('http://memveil/mcp', { method, headers: passed }), {
        parsedBody: body,
      });
    },
  });
}
