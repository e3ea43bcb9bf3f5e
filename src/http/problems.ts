import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Problem } from '../contract/common.js';
import { codeOf, MemveilError, PROBLEMS } from '../platform/errors.js';
import { errorFields, type Log } from '../platform/log.js';

/** Answers any error with an RFC 9457 document, or with what `reshape` makes of it. Only our own messages are shown: others may quote their input. */
export function problemHandler(
  log: Log,
  reshape?: (problem: Problem) => object,
): (error: unknown, request: FastifyRequest, reply: FastifyReply) => void {
  return (error, request, reply) => {
    const { code, message, field, details } = asOwnError(error, request);
    const [status, title] = PROBLEMS[code];
    // Logging each `overloaded` refusal would add to the load. The metrics count them.
    if (status >= 500 && code !== 'overloaded' && !(code === 'upstream_failed' && reply.raw.destroyed))
      log.error(
        { ...errorFields(error), route: request.routeOptions.url, traceId: request.id },
        'a request failed',
      );
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    if (status === 429 || status === 503) reply.header('retry-after', '1');

    const problem: Problem = {
      type: `urn:memveil:problem:${code}`,
      title,
      status,
      detail: message,
      code,
      field,
      ...details,
      traceId: request.id,
    };
    const type = reshape ? 'application/json' : 'application/problem+json';
    void reply
      .code(status)
      .type(type)
      .send(JSON.stringify(reshape?.(problem) ?? problem));
  };
}

function asOwnError(error: unknown, { routeOptions }: FastifyRequest): MemveilError {
  if (error instanceof MemveilError) return error;
  switch (codeOf(error)) {
    case 'FST_ERR_CTP_BODY_TOO_LARGE':
      return new MemveilError('body_too_large', `A body may be at most ${routeOptions.bodyLimit} bytes.`);
    case 'FST_ERR_CTP_INVALID_MEDIA_TYPE':
      return new MemveilError('unsupported_media_type', 'Send the header "Content-Type: application/json".');
    case 'FST_ERR_MAX_PARAM_LENGTH':
      return new MemveilError('not_found', 'No id is that long.');
    default: {
      const status = error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
      return status >= 400 && status < 500
        ? new MemveilError('invalid_request', 'The URL, the headers or the length of the body are malformed.')
        : new MemveilError(
            'internal',
            "Something went wrong. The server's log has more under this trace id.",
          );
    }
  }
}
