import { IdParams, NoContent, pageOf, UserQuery } from '../../contract/common.js';
import {
  ListMemoriesQuery,
  Memory,
  ReadQuery,
  RememberReply,
  RememberRequest,
} from '../../contract/memories.js';
import { RecallReply, RecallRequest } from '../../contract/recall.js';
import { forgetOne } from '../../memory/forget-one.js';
import { getMemory, listMemories } from '../../memory/read-memories.js';
import { remember } from '../../memory/remember.js';
import type { RouterParts } from '../../router/parts.js';
import { recall } from '../../router/recall.js';
import type { Api } from '../api.js';
import { idempotencyKeyOf, withUser } from '../input.js';

export function memoryRoutes(api: Api, parts: RouterParts): void {
  api.post('/memories', {
    config: { scope: 'memory:write', idempotent: true },
    schema: { summary: 'Remember messages', body: RememberRequest, response: { 201: RememberReply } },
    handler: async (request, reply) =>
      reply.code(201).send(await remember(parts, request.caller, request.body, idempotencyKeyOf(request))),
  });

  api.post('/recall', {
    config: { scope: 'memory:read' },
    schema: { summary: 'Recall what a query needs', body: RecallRequest, response: { 200: RecallReply } },
    handler: (request) => recall(parts, request.caller, request.body),
  });

  api.get('/memories', {
    config: { scope: 'memory:read' },
    schema: {
      summary: "List a user's memories",
      querystring: ListMemoriesQuery,
      response: { 200: pageOf(Memory) },
    },
    handler: (request) => listMemories(parts, request.caller, withUser(request)),
  });

  api.get('/memories/:id', {
    config: { scope: 'memory:read' },
    schema: {
      summary: 'Read one memory',
      params: IdParams,
      querystring: ReadQuery,
      response: { 200: Memory },
    },
    handler: (request) => getMemory(parts, request.caller, request.params.id, withUser(request)),
  });

  api.delete('/memories/:id', {
    config: { scope: 'memory:write' },
    schema: {
      summary: 'Forget one memory, with what derives from it',
      params: IdParams,
      querystring: UserQuery,
      response: { 204: NoContent },
    },
    async handler(request, reply) {
      await forgetOne(parts, request.caller, {
        what: 'memory',
        id: request.params.id,
        userId: withUser(request).userId,
      });
      return reply.code(204).send();
    },
  });
}
