import type { z } from 'zod';
import { IdParams } from '../contract/common.js';
import type { Caller, Scope } from '../domain/access.js';
import { isObject } from '../platform/json.js';
import type { Api } from './api.js';
import { idempotencyKeyOf, takesUser, withUser } from './input.js';

/** A request that has passed its route's schemas. */
interface Call<Query, Body> {
  caller: Caller;
  /** The `:id` in the path, or "" if the path has none. */
  id: string;
  /** Its `userId` may have come from the Memveil-User header. */
  query: Query;
  body: Body;
  /** Only an `idempotent` route gets one. */
  idempotencyKey: string | undefined;
}

/** A route that replies with no content has a `void` handler. */
type Result<Reply> = [Reply] extends [undefined] ? void : NoInfer<Reply>;

interface Route<Query, Body, Reply> {
  summary: string;
  /** The route takes an `Idempotency-Key` header. */
  idempotent?: true;
  /** By default, an `:id` may be any string. */
  params?: z.ZodType<{ id: string }>;
  querystring?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  reply: [status: 200 | 201 | 204, schema: z.ZodType<Reply>];
  /** The reply while its `status` is `pending` or `held`, which has the HTTP status 202. */
  whileOpen?: z.ZodType<NoInfer<Reply>>;
  handle: (call: Call<Query, Body>) => Result<Reply> | Promise<Result<Reply>>;
}

/** Adds a JSON route. For a download, call Fastify directly. */
export function route<Query, Body, Reply>(
  api: Api,
  endpoint: `${'GET' | 'POST' | 'PATCH' | 'DELETE'} /${string}`,
  scope: Scope | 'any' | 'open',
  { idempotent, whileOpen, reply: [status, replySchema], handle, ...schema }: Route<Query, Body, Reply>,
): void {
  const [method, url] = endpoint.split(' ') as [string, string];
  api.route<{ Params: { id?: string }; Querystring: { userId?: string } }>({
    method,
    url,
    config: { scope, idempotent },
    schema: {
      ...(url.includes(':id') && { params: IdParams }),
      ...schema,
      response: { [status]: replySchema, ...(whileOpen && { 202: whileOpen }) },
    },
    async handler(request, reply) {
      const result = await handle({
        caller: request.caller,
        id: request.params.id ?? '',
        query: (takesUser(schema.querystring) ? withUser(request) : request.query) as Query,
        body: request.body as Body,
        idempotencyKey: idempotent && idempotencyKeyOf(request),
      });
      reply.code(whileOpen && isOpen(result) ? 202 : status);
      return result;
    },
  });
}

function isOpen(result: unknown): boolean {
  return isObject(result) && (result['status'] === 'pending' || result['status'] === 'held');
}
