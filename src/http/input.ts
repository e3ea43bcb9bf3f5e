import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { CallerId } from '../contract/common.js';
import { parse, parseHeader, percentDecoded } from '../contract/parse.js';
import { LIMITS } from '../domain/limits.js';
import { invalidField, MemveilError } from '../platform/errors.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Refuses invalid UTF-8, which Node would silently turn into replacement characters. A byte order mark is allowed. */
export function parseJsonBody(bytes: Buffer, parseJson: (json: string) => unknown): unknown {
  if (bytes.length === 0) return undefined;
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new MemveilError('invalid_json', 'body: must be valid UTF-8', { field: 'body' });
  }
  checkDepth(text);
  try {
    return parseJson(text);
  } catch (error) {
    const position = error instanceof Error ? /at position (\d+)/.exec(error.message)?.[1] : undefined;
    const where = position === undefined ? '' : ` at position ${position}`;
    throw new MemveilError('invalid_json', `body: is not valid JSON${where}`, { field: 'body' });
  }
}

/** Limits nesting, so that code which walks a body recursively cannot overflow the stack. */
function checkDepth(json: string): void {
  let depth = 0;
  let inString = false;
  for (let i = 0; i < json.length; i++) {
    const character = json[i];
    if (character === '\\') i++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > LIMITS.bodyDepth) {
      throw invalidField(
        'body',
        `must be nested at most ${LIMITS.bodyDepth} deep, and its metadata at most ${LIMITS.metadataDepth} deep`,
      );
    }
  }
}

/** Broken escapes must be refused: left as they are, two different ids could read as one. */
export function checkQueryString(url: string): void {
  const start = url.indexOf('?');
  if (start >= 0) percentDecoded(url.slice(start), 'query');
}

/** Whether a query schema has `userId`. Such a route also takes the Memveil-User header. */
export function takesUser(querystring: unknown): boolean {
  return querystring instanceof z.ZodObject && 'userId' in querystring.shape;
}

/** The query, with `userId` taken from the Memveil-User header if that was sent. The header keeps ids out of URLs. */
export function withUser<Query extends { userId?: string | undefined }>(
  request: FastifyRequest & { query: Query },
): Query {
  const userId = parseHeader(CallerId, request.headers, 'Memveil-User');
  if (userId === undefined) return request.query;
  if ((request.query.userId ?? userId) !== userId)
    throw invalidField('userId', 'differs from the Memveil-User header');
  return { ...request.query, userId };
}

export function idempotencyKeyOf(request: FastifyRequest): string | undefined {
  return parse(CallerId.optional(), request.headers['idempotency-key'], 'Idempotency-Key');
}
