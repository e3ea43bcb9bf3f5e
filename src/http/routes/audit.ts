import { z } from 'zod';
import { checkpointFor } from '../../audit/checkpoints.js';
import { exportAudit } from '../../audit/export.js';
import { listAudit } from '../../audit/list.js';
import { chainStateFor } from '../../audit/verify.js';
import { pageOf } from '../../contract/common.js';
import {
  AuditCheckpoint,
  AuditEntry,
  AuditExportQuery,
  AuditQuery,
  ChainState,
} from '../../contract/compliance/audit.js';
import { Status } from '../../contract/health.js';
import { statusFor } from '../../health/health.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { download, fileIn } from '../download.js';
import { withUser } from '../input.js';

export function auditRoutes(api: Api, services: Services): void {
  const config = { scope: 'audit:read' } as const;

  api.get('/audit', {
    config,
    schema: {
      summary: 'Read the audit trail',
      querystring: AuditQuery,
      response: { 200: pageOf(AuditEntry) },
    },
    handler: (request) => listAudit(services, request.caller, withUser(request)),
  });

  api.get('/audit/export', {
    config,
    schema: {
      summary: 'Download the audit trail',
      querystring: AuditExportQuery,
      response: { 200: fileIn('One entry to a line', { jsonl: AuditEntry, csv: z.string() }) },
    },
    async handler(request, reply) {
      const text = await exportAudit(services, request.caller, withUser(request));
      return download(reply, services.log, { name: 'memveil-audit', format: request.query.format, text });
    },
  });

  api.get('/audit/verification', {
    config,
    schema: { summary: "Check the tenant's whole chain", response: { 200: ChainState } },
    handler: (request) => chainStateFor(services, request.caller),
  });

  api.get('/status', {
    config,
    schema: { summary: 'What waits for the indexes and the sweeper', response: { 200: Status } },
    handler: (request) => statusFor(services, request.caller),
  });

  api.get('/audit/checkpoint', {
    config,
    schema: { summary: "Sign the present end of the tenant's chain", response: { 200: AuditCheckpoint } },
    handler: (request) => checkpointFor(services, request.caller),
  });
}
