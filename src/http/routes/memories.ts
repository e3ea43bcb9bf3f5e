import { consolidate } from '../../consolidation/consolidate.js';
import { DeleteQuery, NoContent, pageOf, PersonQuery, ReadQuery, WhereQuery } from '../../contract/common.js';
import { Correction, CorrectionRequest } from '../../contract/compliance/corrections.js';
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
import { correctMemory } from '../../remember/correct.js';
import { getMemory, listEvents, listMemories } from '../../remember/list-memories.js';
import { remember } from '../../remember/remember.js';
import { recall } from '../../router/recall.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function memoryRoutes(api: Api, services: Services): void {
  route(api, 'POST /memories', 'memory:write', {
    summary: 'Remember messages',
    idempotent: true,
    body: RememberRequest,
    reply: [201, RememberReply],
    handle: ({ caller, body, idempotencyKey }) => remember(services, caller, body, idempotencyKey),
  });

  route(api, 'POST /recall', 'memory:read', {
    summary: 'Recall the facts and memories that are relevant to a query',
    body: RecallRequest,
    reply: [200, RecallReply],
    handle: ({ caller, body }) => recall(services, caller, body),
  });

  route(api, 'GET /memories', 'memory:read', {
    summary: "List a user's or a team's memories",
    querystring: ListMemoriesQuery,
    reply: [200, pageOf(Memory)],
    handle: ({ caller, query }) => listMemories(services, caller, query),
  });

  route(api, 'GET /memories/:id', 'memory:read', {
    summary: 'Read one memory',
    querystring: ReadQuery,
    reply: [200, Memory],
    handle: ({ caller, id, query }) => getMemory(services, caller, id, query),
  });

  route(api, 'PATCH /memories/:id', 'memory:write', {
    summary: "Correct a memory's text, and forget the old text",
    body: CorrectionRequest,
    reply: [200, Correction],
    handle: ({ caller, id, body }) => correctMemory(services, caller, id, body),
  });

  route(api, 'DELETE /memories/:id', 'memory:write', {
    summary: 'Forget one memory, and the records derived from it',
    querystring: DeleteQuery,
    reply: [204, NoContent],
    handle: ({ caller, id, query }) => deleteOne(services, caller, { what: 'memory', id, ...query }),
  });

  route(api, 'GET /inventory', 'memory:read', {
    summary: 'Check whether a user is known, and which kinds of personal data are stored',
    querystring: PersonQuery,
    reply: [200, Inventory],
    handle: ({ caller, query }) => inventoryOf(services, caller, query),
  });

  route(api, 'GET /events', 'memory:read', {
    summary: 'List events in order of time, with their causes',
    querystring: ListEventsQuery,
    reply: [200, pageOf(Event)],
    handle: ({ caller, query }) => listEvents(services, caller, query),
  });

  route(api, 'POST /consolidations', 'memory:write', {
    summary: 'Merge near-duplicates, and distil recurring episodes into insights',
    body: WhereQuery,
    reply: [200, Consolidation],
    handle: ({ caller, body }) => consolidate(services, caller, body),
  });
}
