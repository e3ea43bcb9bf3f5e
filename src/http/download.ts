import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { errorFields, type Log } from '../platform/log.js';

const TYPES = { jsonl: 'application/x-ndjson', csv: 'text/csv', html: 'text/html', json: 'application/json' };

/** For a route's schema: a reply that is a file in one of these formats. */
export function fileIn(description: string, schemas: Partial<Record<keyof typeof TYPES, object>>): object {
  const content = Object.entries(schemas).map(([format, schema]) => [
    TYPES[format as keyof typeof TYPES],
    { schema },
  ]);
  return { description, content: Object.fromEntries(content) as object };
}

/**
 * A stream for the handler to return, so that the request frees its queue slot before a slow caller has read it
 * all. A failure midway breaks the connection, so a partial file cannot pass for a complete one.
 */
export function download(
  reply: FastifyReply,
  log: Log,
  {
    name,
    format,
    text,
  }: { name: string; format: keyof typeof TYPES; text: AsyncIterable<string> | string[] },
): Readable {
  reply
    .type(`${TYPES[format]}; charset=utf-8`)
    .header('content-disposition', `attachment; filename="${name}.${format}"`);
  return Readable.from(text, { objectMode: false }).on('error', (error) =>
    log.warn({ ...errorFields(error), traceId: reply.request.id }, 'a download was interrupted'),
  );
}
