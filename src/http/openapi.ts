import swagger from '@fastify/swagger';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { Problem } from '../contract/common.js';
import { VERSION } from '../platform/version.js';
import type { Api } from './api.js';
import { curlFor, EXAMPLES } from './examples.js';
import { takesUser } from './input.js';

const PROBLEM = { description: 'An error', content: { 'application/problem+json': { schema: Problem } } };
const USER_HEADER = {
  'Memveil-User': z
    .string()
    .optional()
    .describe('The user id, percent-encoded. Use it instead of `userId` to keep the id out of URLs.'),
};
const IDEMPOTENCY_HEADER = {
  'Idempotency-Key': z.string().optional().describe('Makes the request safe to repeat for 24 hours'),
};

/** Builds the OpenAPI document from the routes' own schemas and scopes. */
export async function registerOpenApi(api: Api): Promise<void> {
  await api.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'memveil',
        version: VERSION,
        description: 'Long-term memory for AI agents that can prove that it forgot.',
      },
      components: { securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } } },
    },
    transform(input) {
      const { scope, idempotent } = input.route.config ?? {};
      const { querystring, response } = input.schema;
      const schema = {
        ...input.schema,
        headers: z.object({
          ...(takesUser(querystring) && USER_HEADER),
          ...(idempotent && IDEMPOTENCY_HEADER),
        }),
        response: { default: PROBLEM, ...(response as object) },
        security: scope === 'open' || scope === undefined ? [] : [{ bearer: scope === 'any' ? [] : [scope] }],
      };
      return jsonSchemaTransform({ ...input, schema });
    },
    transformObject(made) {
      const { openapiObject } = made as { openapiObject: { paths: Paths } };
      for (const [path, methods] of Object.entries(openapiObject.paths))
        for (const [method, operation] of Object.entries(methods))
          addExample(`${method.toUpperCase()} ${path}`, operation);
      return openapiObject;
    },
  });
}

export interface Operation {
  description?: string;
  security: { bearer: string[] }[];
  requestBody?: { content: Record<string, { example?: unknown }> };
  'x-codeSamples'?: { lang: string; source: string }[];
}

export type Paths = Record<string, Record<string, Operation>>;

function addExample(route: string, operation: Operation): void {
  const source = curlFor(route, { isOpen: operation.security.length === 0 });
  if (source) operation['x-codeSamples'] = [{ lang: 'Shell', source }];
  const body = operation.requestBody?.content['application/json'];
  if (body) body.example = EXAMPLES[route]?.input;
}
