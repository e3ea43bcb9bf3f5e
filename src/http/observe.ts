import type { FastifyRequest } from 'fastify';
import type { RecallReply } from '../contract/recall.js';
import type { Intent } from '../domain/intents.js';
import { within } from '../platform/steps.js';
import { SECOND } from '../platform/time.js';
import type { RequestEnd, RequestKind } from '../telemetry/port.js';
import type { Telemetry } from '../telemetry/telemetry.js';
import type { Api } from './api.js';

/** Probes and scrapers call these routes every few seconds. */
const UNTRACED = new Set(['/healthz', '/readyz', '/metrics']);

/** Times every request, and traces it if tracing is on. Add this before the guard, so that refusals are counted too. */
export function observeRequests(api: Api, { metrics, tracing }: Telemetry): void {
  const intents = new WeakMap<FastifyRequest, Intent>();

  api.addHook('onRequest', (request, reply, done) => {
    const started = performance.now();
    const kind = kindOf(request);
    const trace = UNTRACED.has(kind.route)
      ? undefined
      : tracing?.begin({
          ...kind,
          traceId: request.id,
          traceparent: request.headers['traceparent']?.toString(),
        });

    let ended = false;
    function end(status: RequestEnd['status']): void {
      if (ended) return;
      ended = true;
      const outcome = { status, intent: intents.get(request) };
      metrics.countRequest(kind, outcome, (performance.now() - started) / SECOND);
      trace?.end(outcome);
    }
    // Not `onResponse`: it never runs for a caller who gave up, and those are the slowest requests.
    reply.raw.on('finish', () => end(reply.statusCode)).on('close', () => end('aborted'));

    if (tracing) within(trace, done);
    else done();
  });

  api.addHook('preSerialization', (request, reply, payload, done) => {
    if (request.routeOptions.url === '/recall' && reply.statusCode === 200)
      intents.set(request, (payload as RecallReply).route.intent);
    done(null, payload);
  });
}

/** All unmatched requests share one label, so that a caller cannot create new metric series. */
function kindOf({ method, routeOptions: { url } }: FastifyRequest): RequestKind {
  return url === undefined ? { method: 'other', route: 'unmatched' } : { method, route: url };
}
