import { z } from 'zod';
import { Jwks } from '../../contract/compliance/erasures.js';
import { Liveness, Readiness } from '../../contract/health.js';
import { readiness } from '../../health/health.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';

export function openRoutes(api: Api, services: Services): void {
  const config = { scope: 'open' } as const;

  api.get('/healthz', {
    config,
    schema: { summary: 'Whether the process is alive', response: { 200: Liveness } },
    handler: async () => ({ status: 'ok' as const }),
  });

  api.get('/readyz', {
    config,
    schema: {
      summary: 'Whether it can serve, and what is degraded',
      response: { 200: Readiness, 503: Readiness },
    },
    async handler(_request, reply) {
      const report = await readiness(services);
      return reply.code(report.status === 'unavailable' ? 503 : 200).send(report);
    },
  });

  api.get('/.well-known/jwks.json', {
    config,
    schema: { summary: 'The public keys that verify receipts', response: { 200: Jwks } },
    handler: async () => ({ keys: services.signer.publicKeys }),
  });

  api.get('/openapi.json', {
    config,
    schema: { summary: 'This document', response: { 200: z.unknown() } },
    handler: async () => api.swagger(),
  });
}
