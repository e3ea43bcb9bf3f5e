import { createHash } from 'node:crypto';
import type { Api } from '../api.js';
import type { OpenApiDocument } from '../reference/document.js';
import { referencePage } from '../reference/page.js';
import { STYLE } from '../reference/style.js';

/** The page's own style sheet is all that it may use. */
const CONTENT_POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export function referenceRoute(api: Api): void {
  let page: Buffer | undefined;

  api.get('/docs', {
    config: { scope: 'open' },
    schema: { hide: true },
    async handler(_request, reply) {
      page ??= Buffer.from(referencePage(api.swagger() as unknown as OpenApiDocument));
      return reply
        .type('text/html; charset=utf-8')
        .header('content-security-policy', CONTENT_POLICY)
        .send(page);
    },
  });
}
