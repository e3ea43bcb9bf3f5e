import { z } from 'zod';
import { NoContent, pageOf, PersonQuery } from '../../../contract/common.js';
import {
  Erasure,
  ErasurePreview,
  ErasureRequest,
  ListErasuresQuery,
  Suppression,
  SuppressionsQuery,
  TenantErasureRequest,
} from '../../../contract/compliance/erasures.js';
import { erase } from '../../../forget/erase.js';
import { eraseTenant, previewTenantErasure } from '../../../forget/erasure/erase-tenant.js';
import { previewErasure } from '../../../forget/erasure/preview.js';
import { followErasure, listErasures } from '../../../forget/erasure/read-erasures.js';
import { liftListedSuppression, liftSuppression, listSuppressions } from '../../../forget/suppression.js';
import type { Services } from '../../../services.js';
import type { Api } from '../../api.js';
import { route } from '../../route.js';

/** A tenant's erasure replies after this many users, and continues in the background. */
const USERS_BEFORE_REPLY = 25;

const ErasureOrPreview = z.union([Erasure, ErasurePreview]);

export function erasureRoutes(api: Api, services: Services): void {
  route(api, 'POST /erasures', 'erase', {
    summary: 'Erase a user',
    idempotent: true,
    body: ErasureRequest,
    reply: [200, ErasureOrPreview],
    whileOpen: Erasure,
    handle: ({ caller, body, idempotencyKey }) =>
      body.dryRun ? previewErasure(services, caller, body) : erase(services, caller, body, idempotencyKey),
  });

  route(api, 'POST /erasures/tenant', 'erase', {
    summary: 'Erase a whole tenant (root key only)',
    body: TenantErasureRequest,
    reply: [200, ErasureOrPreview],
    whileOpen: Erasure,
    handle: ({ caller, body }) =>
      body.dryRun
        ? previewTenantErasure(services, caller, body.tenant)
        : eraseTenant(
            services,
            caller,
            body,
            ({ completed, pending }) => completed + pending <= USERS_BEFORE_REPLY,
          ),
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

  route(api, 'GET /suppressions', 'erase', {
    summary: 'List the erased users for whom writes are refused',
    querystring: SuppressionsQuery,
    reply: [200, pageOf(Suppression)],
    handle: ({ caller, query }) => listSuppressions(services, caller, query),
  });

  route(api, 'DELETE /suppressions', 'erase', {
    summary: 'Allow writes for a suppressed user again',
    querystring: PersonQuery,
    reply: [204, NoContent],
    handle: ({ caller, query }) => liftSuppression(services, caller, query),
  });

  route(api, 'DELETE /suppressions/:id', 'erase', {
    summary: 'Lift a suppression by its id in the list',
    reply: [204, NoContent],
    handle: ({ caller, id }) => liftListedSuppression(services, caller, id),
  });
}
