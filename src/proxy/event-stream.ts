/** Reads and writes server-sent events whose data is JSON. */
import type { Readable } from 'node:stream';
import { createParser } from 'eventsource-parser';
import { isObject, jsonIn } from '../platform/json.js';
import type { Body } from './format.js';

const DONE = '[DONE]';
/** A provider sends comments to keep a quiet stream open. Each travels as an event with only this field. */
const COMMENT = 'memveil comment';

/** The stream with its events mapped. An event is named for its `type`, and OpenAI's closing `[DONE]` stays last. */
export async function* mapEventStream(
  stream: Readable,
  map: (events: AsyncIterable<Body>) => AsyncIterable<Body>,
): AsyncIterable<string> {
  const ending = { isDone: false };
  for await (const event of map(eventsIn(stream, ending))) {
    if (COMMENT in event) {
      yield ': keep-alive\n\n';
      continue;
    }
    const name =
      typeof event['type'] === 'string' && /^[\w.-]+$/.test(event['type']) ? `event: ${event['type']}\n` : '';
    yield `${name}data: ${JSON.stringify(event)}\n\n`;
  }
  if (ending.isDone) yield `data: ${DONE}\n\n`;
}

async function* eventsIn(stream: Readable, ending: { isDone: boolean }): AsyncIterable<Body> {
  const parsed: string[] = [];
  const parser = createParser({
    onEvent: ({ data }) => void parsed.push(data),
    onComment: () => void parsed.push(JSON.stringify({ [COMMENT]: true })),
  });
  const decoder = new TextDecoder();
  for await (const bytes of stream as AsyncIterable<Uint8Array>) {
    parser.feed(decoder.decode(bytes, { stream: true }));
    for (const data of parsed.splice(0)) {
      const event = jsonIn(data);
      if (isObject(event)) yield event;
      else ending.isDone ||= data === DONE;
    }
  }
}
