import { Readable } from 'node:stream';
import { MemveilError } from '../platform/errors.js';
import { parseExact, stringifyExact } from '../chat/exact-json.js';
import { isObject, jsonIn } from '../platform/json.js';
import { distinct } from '../platform/lists.js';
import { mapEventStream } from './event-stream.js';
import type { Body, Exchange, Format } from './format.js';
import type { Notices } from './local-memory.js';
import type { Prepared } from './prepare.js';
import { failUpstream, type UpstreamReply } from './upstream.js';

export interface ProxyReply {
  status: number;
  headers: Record<string, string>;
  body: Readable | string;
}

/** Restores a provider's reply, and stores the exchange. An error is passed on as it came, and stores nothing. */
export async function passBack(
  format: Format,
  { exchange, notices }: Omit<Prepared, 'body'>,
  { status, headers, body }: UpstreamReply,
): Promise<ProxyReply> {
  if (status >= 400) return { status, headers, body };
  if (headers['content-type']?.startsWith('text/event-stream')) {
    const events = Readable.from(restoredEvents(format, exchange, body), { objectMode: false });
    // A reverse proxy such as nginx would otherwise collect the stream.
    return {
      status,
      headers: { ...headers, ...headersOf(notices), 'x-accel-buffering': 'no' },
      body: events,
    };
  }

  const text = await body.text().catch(failUpstream);
  if (!isObject(jsonIn(text)))
    throw new MemveilError(
      'upstream_failed',
      'The provider answered with something other than JSON. Check its URL in the settings.',
    );
  const restored = stringifyExact(await format.restoreReply(parseExact(text) as Body, exchange));
  return {
    status,
    headers: { ...headers, ...headersOf(notices), 'content-type': 'application/json' },
    body: restored,
  };
}

async function* restoredEvents(format: Format, exchange: Exchange, stream: Readable): AsyncIterable<string> {
  try {
    yield* mapEventStream(stream, (events) => format.restoreStream(events, exchange));
  } finally {
    // A client that stops a reply keeps its own message in the transcript, where it is never new again.
    await exchange.turn.store('');
  }
}

function headersOf({ media, degraded }: Notices): Record<string, string> {
  return {
    ...(media.length > 0 && { 'memveil-unmasked': media.slice(0, 20).join(', ') }),
    ...(degraded.length > 0 && { 'memveil-degraded': distinct(degraded).join(', ') }),
  };
}
