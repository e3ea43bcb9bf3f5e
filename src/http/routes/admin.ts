import { createKey, listKeys, revokeKey } from '../../auth/api-keys.js';
import { IdParams, NoContent, pageOf } from '../../contract/common.js';
import { CreatedKey, CreateKeyRequest, Key, ListKeysQuery, Me } from '../../contract/keys.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';

export function adminRoutes(api: Api, services: Services): void {
  api.get('/me', {
    config: { scope: 'any' },
    schema: { summary: 'What the credential allows', response: { 200: Me } },
    handler: async ({ caller: { tenant, agent, scopes, teams, layers, user, root } }) => ({
      tenant,
      agent,
      scopes: [...scopes],
      teams,
      layers: [...layers],
      userBound: user !== null,
      root,
    }),
  });

  api.post('/keys', {
    config: { scope: 'admin' },
    schema: { summary: 'Create an API key', body: CreateKeyRequest, response: { 201: CreatedKey } },
    handler: async (request, reply) =>
      reply.code(201).send(await createKey(services, request.caller, request.body)),
  });

  api.get('/keys', {
    config: { scope: 'admin' },
    schema: {
      summary: "List a tenant's API keys",
      querystring: ListKeysQuery,
      response: { 200: pageOf(Key) },
    },
    handler: async (request) => ({
      items: await listKeys(services, request.caller, request.query.tenant),
      nextCursor: null,
    }),
  });

  api.delete('/keys/:id', {
    config: { scope: 'admin' },
    schema: { summary: 'Revoke an API key', params: IdParams, response: { 204: NoContent } },
    async handler(request, reply) {
      await revokeKey(services, request.caller, request.params.id);
      return reply.code(204).send();
    },
  });
}
