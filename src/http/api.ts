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
    /**
     * The scope that the route needs, `any` for any credential, or `open` for none. Without this, every caller is
     * refused.
     */
    scope?: Scope | 'any' | 'open';
    /** Recognizes a bearer token that is valid for this route only. */
    ownKey?: (token: string) => Credential | undefined;
    /** The route takes a provider's format: the credential may come as `x-api-key`, and large integers are kept exact. */
    isProxy?: boolean;
    /** The route bypasses the fair queue, however busy the server is. */
    skipsQueue?: boolean;
    /** The route takes an `Idempotency-Key`. */
    idempotent?: boolean;
  }

  interface FastifyRequest {
    caller: Caller;
  }
}
