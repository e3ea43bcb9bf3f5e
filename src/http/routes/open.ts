import { z } from 'zod';
import { Jwks } from '../../contract/compliance/erasures.js';
import { Liveness, Readiness } from '../../contract/health.js';
import { readiness } from '../../health/health.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function openRoutes(api: Api, services: Services): void {
  route(api, 'GET /healthz', 'open', {
    summary: 'Check that the process is alive',
    reply: [200, Liveness],
    handle: () => ({ status: 'ok' as const }),
  });

  api.get('/readyz', {
    config: { scope: 'open' },
    schema: {
      summary: 'Check that the server is ready, and list the degraded parts',
      response: { 200: Readiness, 503: Readiness },
    },
    async handler(_request, reply) {
      const report = await readiness(services);
      return reply.code(report.status === 'unavailable' ? 503 : 200).send(report);
    },
  });

  route(api, 'GET /.well-known/jwks.json', 'open', {
    summary: 'List the public keys that verify receipts',
    reply: [200, Jwks],
    handle: () => ({ keys: services.signer.publicKeys }),
  });

  route(api, 'GET /openapi.json', 'open', {
    summary: 'Read this OpenAPI document',
    reply: [200, z.unknown()],
    handle: () => api.swagger(),
  });
}
