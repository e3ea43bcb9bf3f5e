import { createKey, listKeys, revokeKey } from '../../auth/api-keys.js';
import { NoContent, pageOf } from '../../contract/common.js';
import { CreatedKey, CreateKeyRequest, Key, ListKeysQuery, Me } from '../../contract/keys.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function adminRoutes(api: Api, services: Services): void {
  route(api, 'GET /me', 'any', {
    summary: "Read the credential's tenant, agent and rights",
    reply: [200, Me],
    handle: ({ caller: { tenant, agent, scopes, teams, layers, user, root } }) => ({
      tenant,
      agent,
      scopes: [...scopes],
      teams,
      layers: [...layers],
      userBound: user !== null,
      root,
    }),
  });

  route(api, 'POST /keys', 'admin', {
    summary: 'Create an API key',
    body: CreateKeyRequest,
    reply: [201, CreatedKey],
    handle: ({ caller, body }) => createKey(services, caller, body),
  });

  route(api, 'GET /keys', 'admin', {
    summary: "List a tenant's API keys",
    querystring: ListKeysQuery,
    reply: [200, pageOf(Key)],
    handle: async ({ caller, query }) => ({
      items: await listKeys(services, caller, query.tenant),
      nextCursor: null,
    }),
  });

  route(api, 'DELETE /keys/:id', 'admin', {
    summary: 'Revoke an API key',
    reply: [204, NoContent],
    handle: ({ caller, id }) => revokeKey(services, caller, id),
  });
}
