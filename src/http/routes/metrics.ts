import { z } from 'zod';
import { hashKey, ROOT_GRANT } from '../../auth/api-keys.js';
import type { Credential } from '../../domain/access.js';
import { scraper } from '../../health/scrape.js';
import { MemveilError } from '../../platform/errors.js';
import type { Services } from '../../services.js';
import type { Telemetry } from '../../telemetry/telemetry.js';
import type { Api } from '../api.js';

/** The credential of the metrics key. On any other route, that key is unknown. */
const SCRAPER: Credential = { ...ROOT_GRANT, agent: 'metrics', scopes: ['admin'], credential: 'metrics' };

export function metricsRoute(api: Api, services: Services, { metrics, metricsKey }: Telemetry): void {
  const scrape = scraper(services, metrics);
  const keyHash = metricsKey === undefined ? undefined : hashKey(metricsKey);

  api.get('/metrics', {
    // The key is a setting and not in the ledger, so that it still works when the ledger is down.
    config: {
      scope: 'admin',
      ownKey: (token) => (hashKey(token) === keyHash ? SCRAPER : undefined),
      skipsQueue: true,
    },
    schema: {
      summary: 'Read the metrics for Prometheus',
      description: 'Metrics cover all tenants, so only `MEMVEIL_METRICS_KEY` and the root key may read them.',
      response: {
        200: { description: "Prometheus's text format", content: { 'text/plain': { schema: z.string() } } },
      },
    },
    async handler(request, reply) {
      if (!request.caller.root)
        throw new MemveilError(
          'forbidden',
          'Metrics cover all tenants: send MEMVEIL_METRICS_KEY or the root key.',
        );
      return reply.type(metrics.registry.contentType).send(await scrape());
    },
  });
}
