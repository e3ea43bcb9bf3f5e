import { IdParams, pageOf, UserQuery } from '../../contract/common.js';
import { ListRelaysQuery, Relay, RelayHeader, RelayRequest } from '../../contract/relays.js';
import { SessionQuery } from '../../contract/sessions.js';
import { acknowledgeRelay, listRelays, readRelay } from '../../relays/receive.js';
import { sendRelay } from '../../relays/send.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { idempotencyKeyOf, withUser } from '../input.js';

export function relayRoutes(api: Api, services: Services): void {
  const config = { scope: 'memory:read' } as const;

  api.post('/relays', {
    config: { scope: 'memory:write', idempotent: true },
    schema: {
      summary: 'Hand another agent a digest of a session',
      body: RelayRequest,
      response: { 201: RelayHeader },
    },
    handler: async (request, reply) =>
      reply
        .code(201)
        .send(await sendRelay(services, request.caller, request.body, idempotencyKeyOf(request))),
  });

  api.get('/relays', {
    config,
    schema: {
      summary: "List the caller's relays about a user",
      querystring: ListRelaysQuery,
      response: { 200: pageOf(RelayHeader) },
    },
    handler: (request) => listRelays(services, request.caller, withUser(request)),
  });

  api.get('/relays/:id', {
    config,
    schema: {
      summary: 'Read a relay, as its addressee',
      params: IdParams,
      querystring: SessionQuery,
      response: { 200: Relay },
    },
    handler: (request) => readRelay(services, request.caller, request.params.id, withUser(request)),
  });

  api.post('/relays/:id/acknowledgement', {
    config,
    schema: {
      summary: 'Acknowledge a relay',
      params: IdParams,
      body: UserQuery,
      response: { 200: RelayHeader },
    },
    handler: ({ caller, params, body }) => acknowledgeRelay(services, caller, params.id, body),
  });
}
