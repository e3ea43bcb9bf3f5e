import type { IncomingMessage } from 'node:http';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Authenticate, AuthSettings } from '../auth/authenticate.js';
import { newTraceId } from '../auth/permissions.js';
import { parse } from '../contract/parse.js';
import { LIMITS } from '../domain/limits.js';
import { parseExact } from '../chat/exact-json.js';
import type { Upstreams } from '../proxy/upstream.js';
import type { Services } from '../services.js';
import type { Telemetry } from '../telemetry/telemetry.js';
import { queueRequests } from './admission.js';
import type { Api } from './api.js';
import { guard } from './guard.js';
import { parseJsonBody } from './input.js';
import { observeRequests } from './observe.js';
import { registerOpenApi } from './openapi.js';
import { problemHandler } from './problems.js';
import { rateLimiter, signInLimiter } from './rate-limit.js';
import { adminRoutes } from './routes/admin.js';
import { auditRoutes } from './routes/audit.js';
import { deletionRoutes } from './routes/compliance/deletions.js';
import { erasureRoutes } from './routes/compliance/erasures.js';
import { exportRoutes } from './routes/compliance/export.js';
import { holdRoutes } from './routes/compliance/holds.js';
import { peopleRoutes } from './routes/compliance/people.js';
import { requestRoutes } from './routes/compliance/requests.js';
import { consoleRoutes } from './routes/console.js';
import { factRoutes } from './routes/facts.js';
import { maskingRoutes } from './routes/masking.js';
import { mcpRoutes } from './routes/mcp.js';
import { memoryRoutes } from './routes/memories.js';
import { metricsRoute } from './routes/metrics.js';
import { openRoutes } from './routes/open.js';
import { protectedResourceRoutes } from './routes/protected-resource.js';
import { proxyRoutes } from './routes/proxy.js';
import { referenceRoutes } from './routes/reference.js';
import { relayRoutes } from './routes/relays.js';
import { sessionRoutes } from './routes/sessions.js';
import { taskRoutes } from './routes/tasks.js';
import { teamRoutes } from './routes/teams.js';
import { traceRoutes } from './routes/traces.js';
import Fastify, { type FastifyRequest } from 'fastify';

/** A limit of 0 means no limit. */
export interface ApiSettings {
  rateLimit: number;
  concurrency: number;
  failedSignIns?: number;
  publicUrl?: string | undefined;
  auth?: AuthSettings;
  upstreams?: Upstreams;
}

/** Builds the HTTP API. It listens on no port: pass requests to its `routing` method. */
export async function buildApi(
  {
    services,
    authenticate,
    telemetry,
  }: { services: Services; authenticate: Authenticate; telemetry: Telemetry },
  { rateLimit, concurrency, failedSignIns = 0, publicUrl, auth, upstreams = {} }: ApiSettings,
): Promise<Api> {
  const onError = problemHandler(services.log);
  // Fastify's own log is off: it would record URLs, and those may contain user ids.
  const api = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    // A session's id is in the path, and each of its characters may take nine when percent-encoded.
    routerOptions: { maxParamLength: 9 * LIMITS.idLength },
    genReqId: traceIdOf,
    frameworkErrors: onError,
  }).withTypeProvider<ZodTypeProvider>();

  api.removeAllContentTypeParsers();
  api.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer' },
    async ({ routeOptions }: FastifyRequest, body: Buffer) =>
      parseJsonBody(body, routeOptions.config.isProxy ? parseExact : JSON.parse),
  );
  api.setValidatorCompiler<z.ZodType>(({ schema, httpPart = 'body' }) => (input: unknown) => {
    try {
      return { value: parse(schema, input ?? undefined, httpPart, { isRequest: true }) };
    } catch (error) {
      return { error: error as Error };
    }
  });
  // Replies are not validated at run time: TypeScript has checked each against its schema's type.
  api.setSerializerCompiler(() => (reply) => JSON.stringify(reply));
  api.setErrorHandler(onError);

  api.decorateRequest('caller');
  observeRequests(api, telemetry);
  api.addHook('onRequest', (request, reply, done) => {
    reply.headers({
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
      'memveil-trace-id': request.id,
    });
    done();
  });
  api.addHook(
    'onRequest',
    guard(authenticate, signInLimiter(failedSignIns, services.clock), rateLimiter(rateLimit, services.clock)),
  );
  await registerOpenApi(api);
  await referenceRoutes(api);
  const enqueue = queueRequests(api, concurrency, services.clock);
  api.addHook('onResponse', ({ method, routeOptions, id }, { statusCode, elapsedTime }, done) => {
    services.log.debug(
      { method, route: routeOptions.url, status: statusCode, ms: Math.round(elapsedTime), traceId: id },
      'request',
    );
    done();
  });

  // An unknown field is refused everywhere, even in the query string of a route that takes no query.
  api.addHook('onRoute', ({ schema, config }) => {
    if (schema && config?.scope !== 'open') schema.querystring ??= z.strictObject({});
  });
  for (const addRoutes of [
    memoryRoutes,
    factRoutes,
    sessionRoutes,
    teamRoutes,
    taskRoutes,
    relayRoutes,
    traceRoutes,
    maskingRoutes,
    mcpRoutes,
    peopleRoutes,
    erasureRoutes,
    deletionRoutes,
    holdRoutes,
    exportRoutes,
    requestRoutes,
    auditRoutes,
    adminRoutes,
    openRoutes,
  ])
    addRoutes(api, services);
  proxyRoutes(api, services, upstreams, enqueue);
  metricsRoute(api, services, telemetry);
  if (auth?.jwt) protectedResourceRoutes(api, auth.jwt, publicUrl);
  consoleRoutes(api);
  await api.ready();
  return api;
}

/** Continues the caller's trace (W3C Trace Context), or starts one. */
function traceIdOf({ headers }: IncomingMessage): string {
  return (
    /^[\da-f]{2}-(?!0{32})([\da-f]{32})-[\da-f]{16}-[\da-f]{2}/.exec(String(headers['traceparent']))?.[1] ??
    newTraceId()
  );
}
