import { consolidate } from '../../consolidation/consolidate.js';
import { IdParams, NoContent, pageOf, ReadQuery, UserQuery, WhereQuery } from '../../contract/common.js';
import { Inventory } from '../../contract/compliance/inventory.js';
import { Consolidation } from '../../contract/consolidation.js';
import {
  Event,
  ListEventsQuery,
  ListMemoriesQuery,
  Memory,
  RememberReply,
  RememberRequest,
} from '../../contract/memories.js';
import { RecallReply, RecallRequest } from '../../contract/recall.js';
import { deleteOne } from '../../forget/deletion/delete-one.js';
import { inventoryOf } from '../../people/inventory.js';
import { getMemory, listEvents, listMemories } from '../../remember/list-memories.js';
import { remember } from '../../remember/remember.js';
import { recall } from '../../router/recall.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { idempotencyKeyOf, withUser } from '../input.js';

export function memoryRoutes(api: Api, services: Services): void {
  api.post('/memories', {
    config: { scope: 'memory:write', idempotent: true },
    schema: { summary: 'Remember messages', body: RememberRequest, response: { 201: RememberReply } },
    handler: async (request, reply) =>
      reply.code(201).send(await remember(services, request.caller, request.body, idempotencyKeyOf(request))),
  });

  api.post('/recall', {
    config: { scope: 'memory:read' },
    schema: { summary: 'Recall what a query needs', body: RecallRequest, response: { 200: RecallReply } },
    handler: (request) => recall(services, request.caller, request.body),
  });

  api.get('/memories', {
    config: { scope: 'memory:read' },
    schema: {
      summary: "List a user's or a team's memories",
      querystring: ListMemoriesQuery,
      response: { 200: pageOf(Memory) },
    },
    handler: (request) => listMemories(services, request.caller, withUser(request)),
  });

  api.get('/memories/:id', {
    config: { scope: 'memory:read' },
    schema: {
      summary: 'Read one memory',
      params: IdParams,
      querystring: ReadQuery,
      response: { 200: Memory },
    },
    handler: (request) => getMemory(services, request.caller, request.params.id, withUser(request)),
  });

  api.delete('/memories/:id', {
    config: { scope: 'memory:write' },
    schema: {
      summary: 'Forget one memory, with what derives from it',
      params: IdParams,
      querystring: WhereQuery,
      response: { 204: NoContent },
    },
    async handler(request, reply) {
      await deleteOne(services, request.caller, {
        what: 'memory',
        id: request.params.id,
        ...withUser(request),
      });
      return reply.code(204).send();
    },
  });

  api.get('/inventory', {
    config: { scope: 'memory:read' },
    schema: {
      summary: 'Whether a user is known, and which kinds of personal data are held',
      querystring: UserQuery,
      response: { 200: Inventory },
    },
    handler: (request) => inventoryOf(services, request.caller, withUser(request)),
  });

  api.get('/events', {
    config: { scope: 'memory:read' },
    schema: {
      summary: 'List events in order of time, with their causes',
      querystring: ListEventsQuery,
      response: { 200: pageOf(Event) },
    },
    handler: (request) => listEvents(services, request.caller, withUser(request)),
  });

  api.post('/consolidations', {
    config: { scope: 'memory:write' },
    schema: {
      summary: 'Merge near-duplicates, and distil recurring episodes into insights',
      body: WhereQuery,
      response: { 200: Consolidation },
    },
    handler: (request) => consolidate(services, request.caller, request.body),
  });
}
