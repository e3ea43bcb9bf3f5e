import { z } from 'zod';
import { tenantFor } from '../../auth/permissions.js';
import { IdParams, NoContent, pageOf, UserQuery } from '../../contract/common.js';
import { Deletion, DeletionRequest } from '../../contract/compliance/deletions.js';
import {
  Erasure,
  ErasurePreview,
  ErasureRequest,
  ListErasuresQuery,
  TenantErasureRequest,
} from '../../contract/compliance/erasures.js';
import { ExportLine } from '../../contract/compliance/export.js';
import { Hold, HoldRequest, HoldsQuery, TenantQuery } from '../../contract/compliance/holds.js';
import { deleteSelected } from '../../forget/deletion/delete-selected.js';
import { erase } from '../../forget/erase.js';
import { eraseTenant, previewTenantErasure } from '../../forget/erasure/erase-tenant.js';
import { previewErasure } from '../../forget/erasure/preview.js';
import { followErasure, listErasures } from '../../forget/erasure/read-erasures.js';
import { liftHold, listHolds, placeHold } from '../../forget/holds.js';
import { liftSuppression } from '../../forget/suppression.js';
import { exportUser } from '../../people/export.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { download, fileIn } from '../download.js';
import { idempotencyKeyOf, withUser } from '../input.js';

/** So many of a tenant's users are erased before the request is answered. */
const USERS_AT_ONCE = 25;

const ERASURE_REPLIES = { 200: z.union([Erasure, ErasurePreview]), 202: Erasure };

const statusOf = ({ status }: { status: string }): 200 | 202 =>
  status === 'pending' || status === 'held' ? 202 : 200;

export function complianceRoutes(api: Api, services: Services): void {
  const config = { scope: 'erase' } as const;

  api.post('/erasures', {
    config: { ...config, idempotent: true },
    schema: { summary: 'Erase a user', body: ErasureRequest, response: ERASURE_REPLIES },
    async handler(request, reply) {
      const { caller, body } = request;
      const outcome = await (body.dryRun
        ? previewErasure(services, caller, body.userId)
        : erase(services, caller, body, idempotencyKeyOf(request)));
      return reply.code(statusOf(outcome)).send(outcome);
    },
  });

  api.post('/erasures/tenant', {
    config,
    schema: {
      summary: 'Erase a whole tenant. Only the root key may.',
      body: TenantErasureRequest,
      response: ERASURE_REPLIES,
    },
    async handler({ caller, body }, reply) {
      const outcome = await (body.dryRun
        ? previewTenantErasure(services, caller, body.tenant)
        : eraseTenant(
            services,
            caller,
            body,
            ({ completed, pending }) => completed + pending <= USERS_AT_ONCE,
          ));
      return reply.code(statusOf(outcome)).send(outcome);
    },
  });

  api.get('/erasures', {
    config,
    schema: {
      summary: "List the tenant's erasures",
      querystring: ListErasuresQuery,
      response: { 200: pageOf(Erasure) },
    },
    handler: ({ caller, query }) => listErasures(services, caller, query),
  });

  api.get('/erasures/:id', {
    config,
    schema: { summary: 'Read an erasure and its receipt', params: IdParams, response: { 200: Erasure } },
    handler: (request) => followErasure(services, request.caller, request.params.id),
  });

  api.post('/deletions', {
    config,
    schema: {
      summary: "Forget a session, a time range, an agent's writes, a tag or a value",
      body: DeletionRequest,
      response: { 200: Deletion, 202: Deletion },
    },
    async handler({ caller, body }, reply) {
      const deletion = await deleteSelected(services, caller, body);
      return reply.code(statusOf(deletion)).send(deletion);
    },
  });

  api.delete('/suppressions', {
    config,
    schema: {
      summary: 'Allow writes for a suppressed user again',
      querystring: UserQuery,
      response: { 204: NoContent },
    },
    async handler(request, reply) {
      await liftSuppression(services, request.caller, withUser(request).userId);
      return reply.code(204).send();
    },
  });

  api.post('/holds', {
    config,
    schema: { summary: 'Place a legal hold on a user', body: HoldRequest, response: { 201: Hold } },
    handler: async ({ caller, body }, reply) => reply.code(201).send(await placeHold(services, caller, body)),
  });

  api.get('/holds', {
    config,
    schema: {
      summary: "List the tenant's holds, or one user's",
      querystring: HoldsQuery,
      response: { 200: pageOf(Hold) },
    },
    async handler(request) {
      const caller = { ...request.caller, tenant: tenantFor(request.caller, request.query.tenant) };
      return { items: await listHolds(services, caller, withUser(request).userId), nextCursor: null };
    },
  });

  api.delete('/holds/:id', {
    config,
    schema: {
      summary: 'Lift a hold, and purge what it kept',
      params: IdParams,
      querystring: TenantQuery,
      response: { 204: NoContent },
    },
    async handler({ caller, params, query }, reply) {
      await liftHold(services, { ...caller, tenant: tenantFor(caller, query.tenant) }, params.id);
      return reply.code(204).send();
    },
  });

  api.get('/export', {
    config: { scope: 'pii:reveal' },
    schema: {
      summary: 'Export all that is held on a user, restored',
      querystring: UserQuery,
      response: { 200: fileIn('One of these to a line', { jsonl: ExportLine }) },
    },
    async handler(request, reply) {
      const text = await exportUser(services, request.caller, withUser(request).userId);
      return download(reply, services.log, { name: 'memveil-export', format: 'jsonl', text });
    },
  });
}
