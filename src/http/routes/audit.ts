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
import { Overview } from '../../contract/overview.js';
import { overviewOf } from '../../health/overview.js';
import { statusFor } from '../../health/status.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { route } from '../route.js';
import { download, fileIn } from '../download.js';
import { withUser } from '../input.js';

export function auditRoutes(api: Api, services: Services): void {
  route(api, 'GET /audit', 'audit:read', {
    summary: 'Read the audit trail',
    querystring: AuditQuery,
    reply: [200, pageOf(AuditEntry)],
    handle: ({ caller, query }) => listAudit(services, caller, query),
  });

  api.get('/audit/export', {
    config: { scope: 'audit:read' },
    schema: {
      summary: 'Download the audit trail',
      querystring: AuditExportQuery,
      response: { 200: fileIn('One entry per line', { jsonl: AuditEntry, csv: z.string() }) },
    },
    async handler(request, reply) {
      const text = await exportAudit(services, request.caller, withUser(request));
      return download(reply, services.log, { name: 'memveil-audit', format: request.query.format, text });
    },
  });

  route(api, 'GET /audit/verification', 'audit:read', {
    summary: "Verify the hash chain of the tenant's audit trail",
    reply: [200, ChainState],
    handle: ({ caller }) => chainStateFor(services, caller),
  });

  route(api, 'GET /status', 'audit:read', {
    summary: 'Read the state and the backlogs of the background jobs',
    reply: [200, Status],
    handle: ({ caller }) => statusFor(services, caller),
  });

  route(api, 'GET /overview', 'audit:read', {
    summary: 'Count what the tenant stores, what expires soon, and its recalls by route',
    reply: [200, Overview],
    handle: ({ caller }) => overviewOf(services, caller),
  });

  route(api, 'GET /audit/checkpoint', 'audit:read', {
    summary: "Sign the latest entry of the tenant's audit trail",
    reply: [200, AuditCheckpoint],
    handle: ({ caller }) => checkpointFor(services, caller),
  });
}
