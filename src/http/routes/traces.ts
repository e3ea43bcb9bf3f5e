import { Decision, DecisionRequest, Trace, TraceParams } from '../../contract/traces.js';
import type { Services } from '../../services.js';
import { attachDecision } from '../../traces/attach-decision.js';
import { explainTrace } from '../../traces/explain-trace.js';
import type { Api } from '../api.js';
import { idempotencyKeyOf } from '../input.js';

export function traceRoutes(api: Api, services: Services): void {
  api.post('/traces/:id/decisions', {
    config: { scope: 'memory:write', idempotent: true },
    schema: {
      summary: 'Say what an agent did with a recall',
      params: TraceParams,
      body: DecisionRequest,
      response: { 201: Decision },
    },
    handler: async (request, reply) =>
      reply
        .code(201)
        .send(
          await attachDecision(
            services,
            request.caller,
            request.params.id,
            request.body,
            idempotencyKeyOf(request),
          ),
        ),
  });

  api.get('/traces/:id', {
    config: { scope: 'audit:read' },
    schema: {
      summary: 'Find out why an agent said or did something',
      params: TraceParams,
      response: { 200: Trace },
    },
    handler: ({ caller, params }) => explainTrace(services, caller, params.id),
  });
}
