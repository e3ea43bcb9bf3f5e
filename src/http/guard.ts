import type { FastifyRequest } from 'fastify';
import type { Authenticate } from '../auth/authenticate.js';
import { requireScope } from '../auth/permissions.js';
import { MemveilError } from '../platform/errors.js';
import { checkQueryString } from './input.js';
import type { LimitSignIn } from './rate-limit.js';

/** Checks the credential, its rate limit and the route's scope, before the body is read. */
export function guard(
  authenticate: Authenticate,
  limitSignIn: LimitSignIn,
  limitRate: (credential: string) => void,
): (request: FastifyRequest) => Promise<void> {
  return async (request) => {
    const { scope, ownKey, isProxy } = request.routeOptions.config;
    if (scope === 'open') return;

    const { authorization = '', 'x-api-key': apiKey } = request.headers;
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? (isProxy ? apiKey?.toString() : undefined);
    if (token === undefined)
      throw new MemveilError('unauthenticated', 'Send the header "Authorization: Bearer <key>".');
    const credential = await limitSignIn(request.ip, async () => ownKey?.(token) ?? authenticate(token));
    request.caller = { ...credential, traceId: request.id };
    limitRate(request.caller.credential);

    if (scope === undefined)
      throw new MemveilError('not_found', 'There is no such route. /openapi.json lists them.');
    if (scope !== 'any') requireScope(request.caller, scope);
    checkQueryString(request.url);
  };
}
