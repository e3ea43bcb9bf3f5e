import { listAudit } from '../../audit/list.js';
import { AuditEntry, AuditQuery } from '../../contract/audit.js';
import { IdParams, NoContent, pageOf, UserQuery } from '../../contract/common.js';
import { Erasure, ErasureRequest } from '../../contract/erasures.js';
import { erase, getErasure } from '../../forget/erase.js';
import { liftSuppression } from '../../forget/suppression.js';
import type { RouterParts } from '../../router/parts.js';
import type { Api } from '../api.js';
import { idempotencyKeyOf, withUser } from '../input.js';

export function complianceRoutes(api: Api, parts: RouterParts): void {
  api.post('/erasures', {
    config: { scope: 'erase', idempotent: true },
    schema: { summary: 'Erase a user', body: ErasureRequest, response: { 200: Erasure, 202: Erasure } },
    async handler(request, reply) {
      const erasure = await erase(parts, request.caller, request.body, idempotencyKeyOf(request));
      return reply.code(erasure.status === 'completed' ? 200 : 202).send(erasure);
    },
  });

  api.get('/erasures/:id', {
    config: { scope: 'erase' },
    schema: { summary: 'Read an erasure and its receipt', params: IdParams, response: { 200: Erasure } },
    handler: (request) => getErasure(parts, request.caller, request.params.id),
  });

  api.delete('/suppressions', {
    config: { scope: 'erase' },
    schema: {
      summary: 'Allow writes for a suppressed user again',
      querystring: UserQuery,
      response: { 204: NoContent },
    },
    async handler(request, reply) {
      await liftSuppression(parts, request.caller, withUser(request).userId);
      return reply.code(204).send();
    },
  });

  api.get('/audit', {
    config: { scope: 'audit:read' },
    schema: {
      summary: 'Read the audit trail',
      querystring: AuditQuery,
      response: { 200: pageOf(AuditEntry) },
    },
    handler: (request) => listAudit(parts, request.caller, withUser(request)),
  });
}
