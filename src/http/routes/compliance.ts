import { z } from 'zod';
import { tenantFor } from '../../auth/permissions.js';
import { NoContent, pageOf, UserQuery } from '../../contract/common.js';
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
import type { Caller } from '../../domain/access.js';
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
import { route } from '../route.js';

/** A tenant's erasure replies after this many users, and continues in the background. */
const USERS_BEFORE_REPLY = 25;

const ERASURE_REPLIES = { 200: z.union([Erasure, ErasurePreview]), 202: Erasure };

const statusOf = ({ status }: { status: string }): 200 | 202 =>
  status === 'pending' || status === 'held' ? 202 : 200;

/** The caller, acting in the tenant that the request names. Only the root key may name another tenant. */
function inTenant(caller: Caller, tenant: string | undefined): Caller {
  return { ...caller, tenant: tenantFor(caller, tenant) };
}

export function complianceRoutes(api: Api, services: Services): void {
  api.post('/erasures', {
    config: { scope: 'erase', idempotent: true },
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
    config: { scope: 'erase' },
    schema: {
      summary: 'Erase a whole tenant (root key only)',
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
            ({ completed, pending }) => completed + pending <= USERS_BEFORE_REPLY,
          ));
      return reply.code(statusOf(outcome)).send(outcome);
    },
  });

  route(api, 'GET /erasures', 'erase', {
    summary: "List the tenant's erasures",
    querystring: ListErasuresQuery,
    reply: [200, pageOf(Erasure)],
    handle: ({ caller, query }) => listErasures(services, caller, query),
  });

  route(api, 'GET /erasures/:id', 'erase', {
    summary: 'Read an erasure and its receipt',
    reply: [200, Erasure],
    handle: ({ caller, id }) => followErasure(services, caller, id),
  });

  api.post('/deletions', {
    config: { scope: 'erase' },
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

  route(api, 'DELETE /suppressions', 'erase', {
    summary: 'Allow writes for a suppressed user again',
    querystring: UserQuery,
    reply: [204, NoContent],
    handle: ({ caller, query }) => liftSuppression(services, caller, query.userId),
  });

  route(api, 'POST /holds', 'erase', {
    summary: 'Place a legal hold on a user',
    body: HoldRequest,
    reply: [201, Hold],
    handle: ({ caller, body }) => placeHold(services, caller, body),
  });

  route(api, 'GET /holds', 'erase', {
    summary: 'List the legal holds of the tenant, or of one user',
    querystring: HoldsQuery,
    reply: [200, pageOf(Hold)],
    handle: async ({ caller, query }) => ({
      items: await listHolds(services, inTenant(caller, query.tenant), query.userId),
      nextCursor: null,
    }),
  });

  route(api, 'DELETE /holds/:id', 'erase', {
    summary: 'Lift a legal hold, and purge the records that it kept',
    querystring: TenantQuery,
    reply: [204, NoContent],
    handle: ({ caller, id, query }) => liftHold(services, inTenant(caller, query.tenant), id),
  });

  api.get('/export', {
    config: { scope: 'pii:reveal' },
    schema: {
      summary: 'Export everything stored about a user, unmasked',
      querystring: UserQuery,
      response: { 200: fileIn('One JSON object per line', { jsonl: ExportLine }) },
    },
    async handler(request, reply) {
      const text = await exportUser(services, request.caller, withUser(request).userId);
      return download(reply, services.log, { name: 'memveil-export', format: 'jsonl', text });
    },
  });
}
