// package.json pins @fastify/static, which this plugin loads, at the last release that supports Node 20.
import swaggerUi from '@fastify/swagger-ui';
import type { Api } from '../api.js';
import { curlFor } from '../examples.js';
import type { Operation, Paths } from '../openapi.js';

/** The page may load its own files and the OpenAPI document, and nothing else. Its icons are data URLs. */
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const inShell = (command: string): string => `\`\`\`sh\n${command}\n\`\`\``;

const FIRST_CALL = [
  'To make a first call, set these two variables. `memveil serve` prints a root key at its first start, and `memveil keys create` makes narrower ones.',
  inShell('export MEMVEIL_URL=http://127.0.0.1:7700\nexport MEMVEIL_API_KEY=mv_your_key'),
  'Then store something, and ask for it:',
  inShell(['POST /memories', 'POST /recall'].map((route) => curlFor(route, { isOpen: false })).join('\n\n')),
  'Each route below has such an example. A variable such as `$MEMORY_ID` stands for the `id` in an earlier reply.',
].join('\n\n');

/** Serves Swagger UI at /docs. Call this before adding any `onRoute` hook that reads a route's scope. */
export async function referenceRoutes(api: Api): Promise<void> {
  await api.register(async (docs) => {
    docs.addHook('onRoute', (route) => {
      route.config = { ...route.config, scope: 'open' };
    });
    await docs.register(swaggerUi, {
      routePrefix: '/docs',
      // Relative links also work under a proxy's prefix.
      indexPrefix: '.',
      staticCSP: CONTENT_POLICY,
      validatorUrl: false,
      // The page is for reading. It sends no requests, so it does not ask for a key.
      uiConfig: { layout: 'BaseLayout', supportedSubmitMethods: [] },
      theme: {
        title: 'memveil API',
        css: [
          { filename: 'no-key.css', content: '.scheme-container, .authorization__btn { display: none }' },
        ],
      },
      transformSpecification(document) {
        const { paths, info } = document as { paths: Paths; info: { description: string } };
        info.description += `\n\n${FIRST_CALL}`;
        for (const methods of Object.values(paths)) Object.values(methods).forEach(describe);
        return document;
      },
    });
  });
}

/** Swagger UI shows neither the scopes of a bearer token nor code samples, so the description has them. */
function describe(operation: Operation): void {
  const scopes = operation.security[0]?.bearer;
  const needs = scopes ? (scopes[0] ? `Scope: \`${scopes[0]}\`` : 'Any credential') : 'Open to all';
  const samples = (operation['x-codeSamples'] ?? []).map(({ source }) => inShell(source));
  operation.description = [needs, operation.description ?? [], samples].flat().join('\n\n');
}
