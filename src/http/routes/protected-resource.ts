import type { FastifyRequest } from 'fastify';
import type { JwtSettings } from '../../auth/jwt.js';
import { invalidField } from '../../platform/errors.js';
import type { Api } from '../api.js';

const WELL_KNOWN = '/.well-known/oauth-protected-resource';

/** Tells an MCP host where to get a bearer token (RFC 9728). */
export function protectedResourceRoutes(api: Api, jwt: JwtSettings, publicUrl: string | undefined): void {
  function baseOf({ protocol, host }: FastifyRequest): string | undefined {
    return publicUrl ?? (/^[\w.:[\]-]+$/.test(host) ? `${protocol}://${host}` : undefined);
  }

  for (const path of ['', '/mcp']) {
    api.get(WELL_KNOWN + path, {
      config: { scope: 'open' },
      schema: { hide: true },
      async handler(request) {
        const base = baseOf(request);
        if (base === undefined) throw invalidField('Host', 'must be a host name');
        return {
          resource: base + path,
          // For a multi-tenant issuer, Microsoft Entra accepts "organizations" in place of a tenant id.
          authorization_servers: [jwt.issuer.replace('{tenantid}', 'organizations')],
          scopes_supported: ['memory:read', 'memory:write'].map((scope) => jwt.scopePrefix + scope),
          bearer_methods_supported: ['header'],
        };
      },
    });
  }

  api.addHook('onSend', (request, reply, _payload, done) => {
    const base = reply.statusCode === 401 && request.routeOptions.url === '/mcp' && baseOf(request);
    if (base) reply.header('www-authenticate', `Bearer resource_metadata="${base}${WELL_KNOWN}/mcp"`);
    done();
  });
}
