import { ReadQuery } from '../../../contract/common.js';
import {
  Deletion,
  DeletionRequest,
  Dependents,
  RetentionRequest,
} from '../../../contract/compliance/deletions.js';
import { applyRetention, deleteEverywhere } from '../../../forget/deletion/delete-everywhere.js';
import { deleteSelected } from '../../../forget/deletion/delete-selected.js';
import { dependentsOf } from '../../../forget/deletion/dependents.js';
import { getDeletion } from '../../../forget/deletion/read-deletions.js';
import type { Services } from '../../../services.js';
import type { Api } from '../../api.js';
import { route } from '../../route.js';

export function deletionRoutes(api: Api, services: Services): void {
  route(api, 'POST /deletions', 'erase', {
    summary: "Forget a session, a time range, an agent's writes, a tag or a value",
    idempotent: true,
    body: DeletionRequest,
    reply: [200, Deletion],
    whileOpen: Deletion,
    handle: ({ caller, body, idempotencyKey }) =>
      body.everywhere
        ? deleteEverywhere(services, caller, body, { idempotencyKey })
        : deleteSelected(services, caller, body, idempotencyKey),
  });

  route(api, 'POST /retention', 'erase', {
    summary: "Apply the tenant's shortened retention periods to its stored records",
    idempotent: true,
    body: RetentionRequest,
    reply: [200, Deletion],
    whileOpen: Deletion,
    handle: ({ caller, body, idempotencyKey }) => applyRetention(services, caller, body, { idempotencyKey }),
  });

  route(api, 'GET /records/:id/dependents', 'memory:read', {
    summary: 'List what deleting a memory or a fact would take with it',
    querystring: ReadQuery,
    reply: [200, Dependents],
    handle: ({ caller, id, query }) => dependentsOf(services, caller, id, query),
  });

  route(api, 'GET /deletions/:id', 'erase', {
    summary: 'Read a deletion and its receipt',
    reply: [200, Deletion],
    handle: ({ caller, id }) => getDeletion(services, caller, id),
  });
}
