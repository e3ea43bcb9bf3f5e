import { IdParams, NoContent, pageOf, WhereQuery } from '../../contract/common.js';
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
import { idempotencyKeyOf, withUser } from '../input.js';

export function factRoutes(api: Api, services: Services): void {
  api.post('/facts', {
    config: { scope: 'memory:write', idempotent: true },
    schema: { summary: 'State facts', body: StateFactsRequest, response: { 201: StateFactsReply } },
    handler: async (request, reply) =>
      reply
        .code(201)
        .send(await stateFacts(services, request.caller, request.body, idempotencyKeyOf(request))),
  });

  api.get('/facts', {
    config: { scope: 'memory:read' },
    schema: {
      summary: "List a user's or a team's facts",
      querystring: ListFactsQuery,
      response: { 200: pageOf(Fact) },
    },
    handler: (request) => listFacts(services, request.caller, withUser(request)),
  });

  api.delete('/facts/:id', {
    config: { scope: 'memory:write' },
    schema: {
      summary: 'Forget one fact',
      params: IdParams,
      querystring: WhereQuery,
      response: { 204: NoContent },
    },
    async handler(request, reply) {
      await deleteOne(services, request.caller, {
        what: 'fact',
        id: request.params.id,
        ...withUser(request),
      });
      return reply.code(204).send();
    },
  });

  api.post('/facts/:id/retraction', {
    config: { scope: 'memory:write' },
    schema: {
      summary: 'Retract a fact as never true',
      params: IdParams,
      body: RetractRequest,
      response: { 200: Fact },
    },
    handler: (request) => retractFact(services, request.caller, request.params.id, request.body),
  });

  api.get('/predicates', {
    config: { scope: 'memory:read' },
    schema: { summary: 'List the known predicates', response: { 200: pageOf(Predicate) } },
    handler: async (request) => listPredicates(services, request.caller),
  });
}
