import type { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { ExportLine, ExportQuery, ExportRequest } from '../../../contract/compliance/export.js';
import type { Caller } from '../../../domain/access.js';
import { exportUser } from '../../../people/export.js';
import { REPORT_POLICY } from '../../../people/report/page.js';
import type { Services } from '../../../services.js';
import type { Api } from '../../api.js';
import { download, fileIn } from '../../download.js';
import { withUser } from '../../input.js';

const FILE = {
  200: fileIn(
    'The file. The header Memveil-Request-Id names the request. For a report, Memveil-Left-Out counts what it does not show. Memveil-Notice and Memveil-Warning are present when there is one.',
    { jsonl: ExportLine, html: z.string() },
  ),
};

export function exportRoutes(api: Api, services: Services): void {
  async function send(reply: FastifyReply, caller: Caller, request: ExportRequest): Promise<Readable> {
    const { id, name, text, notice, leftOut, warnings } = await exportUser(services, caller, request);
    reply.headers({
      'content-security-policy': REPORT_POLICY,
      'memveil-request-id': id,
      ...(notice && { 'memveil-notice': notice }),
      ...(warnings && { 'memveil-warning': warnings.map(({ message }) => message).join(' ') }),
      ...(leftOut && { 'memveil-left-out': JSON.stringify(leftOut) }),
    });
    return download(reply, services.log, { name, format: request.format, text });
  }

  api.get('/export', {
    config: { scope: 'pii:export' },
    schema: {
      summary: 'Export everything stored about a user, or write a report for them',
      querystring: ExportQuery,
      response: FILE,
    },
    handler: (request, reply) => send(reply, request.caller, withUser(request)),
  });

  api.post('/export', {
    config: { scope: 'pii:export' },
    schema: {
      summary: 'Like GET /export, and takes the identifiers that the request named',
      body: ExportRequest,
      response: FILE,
    },
    handler: ({ caller, body }, reply) => send(reply, caller, body),
  });
}
