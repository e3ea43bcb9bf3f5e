import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { FastifyBaseLogger, FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Caller, Credential, Scope } from '../domain/access.js';

export type Api = FastifyInstance<
  Server,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** What the route needs: a scope, `any` credential, or none. One that does not say is closed to all. */
    scope?: Scope | 'any' | 'open';
    /** Knows a key that is good for this route alone. */
    ownKey?: (token: string) => Credential | undefined;
    /** The route is served at once, however busy the server is. */
    needsNoTurn?: boolean;
    /** The route takes an `Idempotency-Key`. */
    idempotent?: boolean;
  }

  interface FastifyRequest {
    caller: Caller;
  }
}
