import { pageOf, PersonQuery } from '../../contract/common.js';
import { ListRelaysQuery, Relay, RelayHeader, RelayQuery, RelayRequest } from '../../contract/relays.js';
import { acknowledgeRelay, listRelays, readRelay } from '../../relays/receive.js';
import { sendRelay } from '../../relays/send.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function relayRoutes(api: Api, services: Services): void {
  route(api, 'POST /relays', 'memory:write', {
    summary: 'Hand a session over to another agent',
    idempotent: true,
    body: RelayRequest,
    reply: [201, RelayHeader],
    handle: ({ caller, body, idempotencyKey }) => sendRelay(services, caller, body, idempotencyKey),
  });

  route(api, 'GET /relays', 'memory:read', {
    summary: "List the caller's relays about a user",
    querystring: ListRelaysQuery,
    reply: [200, pageOf(RelayHeader)],
    handle: ({ caller, query }) => listRelays(services, caller, query),
  });

  route(api, 'GET /relays/:id', 'memory:read', {
    summary: 'Read a relay that was sent to the caller',
    querystring: RelayQuery,
    reply: [200, Relay],
    handle: ({ caller, id, query }) => readRelay(services, caller, id, query),
  });

  route(api, 'POST /relays/:id/acknowledgement', 'memory:read', {
    summary: 'Acknowledge a relay',
    body: PersonQuery,
    reply: [200, RelayHeader],
    handle: ({ caller, id, body }) => acknowledgeRelay(services, caller, id, body),
  });
}
