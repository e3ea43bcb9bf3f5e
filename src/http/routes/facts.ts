import { DeleteQuery, NoContent, pageOf } from '../../contract/common.js';
import {
  Fact,
  ListFactsQuery,
  Predicate,
  RetractRequest,
  StateFactsReply,
  StateFactsRequest,
} from '../../contract/facts.js';
import { listFacts, listPredicates } from '../../facts/list-facts.js';
import { retractFact } from '../../facts/retract.js';
import { stateFacts } from '../../facts/state-facts.js';
import { deleteOne } from '../../forget/deletion/delete-one.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function factRoutes(api: Api, services: Services): void {
  route(api, 'POST /facts', 'memory:write', {
    summary: 'State facts',
    idempotent: true,
    body: StateFactsRequest,
    reply: [201, StateFactsReply],
    handle: ({ caller, body, idempotencyKey }) => stateFacts(services, caller, body, idempotencyKey),
  });

  route(api, 'GET /facts', 'memory:read', {
    summary: "List a user's or a team's facts",
    querystring: ListFactsQuery,
    reply: [200, pageOf(Fact)],
    handle: ({ caller, query }) => listFacts(services, caller, query),
  });

  route(api, 'DELETE /facts/:id', 'memory:write', {
    summary: 'Forget one fact',
    querystring: DeleteQuery,
    reply: [204, NoContent],
    handle: ({ caller, id, query }) => deleteOne(services, caller, { what: 'fact', id, ...query }),
  });

  route(api, 'POST /facts/:id/retraction', 'memory:write', {
    summary: 'Retract a fact that was never true',
    body: RetractRequest,
    reply: [200, Fact],
    handle: ({ caller, id, body }) => retractFact(services, caller, id, body),
  });

  route(api, 'GET /predicates', 'memory:read', {
    summary: 'List the known predicates',
    reply: [200, pageOf(Predicate)],
    handle: ({ caller }) => listPredicates(services, caller),
  });
}
