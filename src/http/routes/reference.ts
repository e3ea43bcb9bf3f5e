// package.json pins @fastify/static, which this plugin loads, at the last release that supports Node 20.
import swaggerUi from '@fastify/swagger-ui';
import type { Api } from '../api.js';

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

interface Operation {
  description?: string;
  security: { bearer: string[] }[];
}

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
        const paths = document['paths'] as Record<string, Record<string, Operation>>;
        for (const methods of Object.values(paths)) Object.values(methods).forEach(describeScope);
        return document;
      },
    });
  });
}

/** Swagger UI does not show the scopes of a bearer token, so the description names them. */
function describeScope(operation: Operation): void {
  const scopes = operation.security[0]?.bearer;
  const needs = scopes ? (scopes[0] ? `Scope: \`${scopes[0]}\`` : 'Any credential') : 'Open to all';
  operation.description = `${needs}\n\n${operation.description ?? ''}`.trim();
}
