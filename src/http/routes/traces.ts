import { Decision, DecisionRequest, Trace, TraceParams } from '../../contract/traces.js';
import type { Services } from '../../services.js';
import { attachDecision } from '../../traces/attach-decision.js';
import { explainTrace } from '../../traces/explain-trace.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function traceRoutes(api: Api, services: Services): void {
  route(api, 'POST /traces/:id/decisions', 'memory:write', {
    summary: 'Record what an agent did with a recall',
    idempotent: true,
    params: TraceParams,
    body: DecisionRequest,
    reply: [201, Decision],
    handle: ({ caller, id, body, idempotencyKey }) =>
      attachDecision(services, caller, id, body, idempotencyKey),
  });

  route(api, 'GET /traces/:id', 'audit:read', {
    summary: 'Find out why an agent said or did something',
    params: TraceParams,
    reply: [200, Trace],
    handle: ({ caller, id }) => explainTrace(services, caller, id),
  });
}
