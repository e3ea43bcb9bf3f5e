import { readMessage, readSettings, speechOf } from '../../chat/read-message.js';
import { ChunkedText } from '../../chat/restorer.js';
import { invalidField } from '../../platform/errors.js';
import { isObject } from '../../platform/json.js';
import {
  isJsonFormat,
  objectsIn,
  valueAt,
  withTextPart,
  type Body,
  type Exchange,
  type Format,
} from '../format.js';
import { noteThinkingIn } from '../thinking.js';

/** OpenAI's Responses API. */
export const responses: Format = {
  provider: 'openai',
  path: '/responses',
  transcript: 'input',
  system: 'instructions',
  wantsJson: (request) => isJsonFormat(valueAt(request, 'text', 'format')),
  withContext: (content, context) => withTextPart(content, 'input_text', context),

  finishRequest(request) {
    if (request['background'] === true)
      throw invalidField(
        'background',
        'is not supported, because a reply can be restored only within its own request',
      );
    return request;
  },

  async restoreReply(response, exchange) {
    const restored = await restoreResponse(response, exchange);
    await store(response, exchange);
    return restored;
  },

  async *restoreStream(events, exchange) {
    // Held-back text needs events of its own, so the events are numbered again.
    let sequence = 0;
    for await (const event of restoreEvents(events, exchange))
      yield 'sequence_number' in event ? { ...event, sequence_number: sequence++ } : event;
  },
};

/** Reasoning may be signed, and audio is not text. */
const UNRESTORED_EVENT = /^response\.(?:reasoning|(?:output_)?audio\.(?:delta|done)|image_generation)/;
const LAST_EVENT = /^response\.(?:completed|incomplete|failed)$/;
/** The fields in which a `.done` event repeats its whole text. */
const WHOLE_TEXTS = ['text', 'refusal', 'arguments', 'input', 'code', 'transcript'];

async function* restoreEvents(events: AsyncIterable<Body>, exchange: Exchange): AsyncIterable<Body> {
  const { turn, replyFormat } = exchange;
  const open = new Map<string, { text: ChunkedText; like: Body }>();
  const formatOf = (type: string) =>
    type.includes('arguments') ? 'json' : type.includes('output_text') ? replyFormat : 'text';

  async function* close(isEnded: (like: Body) => boolean): AsyncIterable<Body> {
    for (const [place, { text, like }] of open) {
      if (!isEnded(like)) continue;
      open.delete(place);
      const delta = await text.push('', true);
      if (delta !== '') yield { ...like, ...('logprobs' in like && { logprobs: [] }), delta };
    }
  }

  for await (const event of events) {
    const type = String(event['type']);
    if (UNRESTORED_EVENT.test(type)) yield event;
    else if (typeof event['delta'] === 'string') {
      const place = JSON.stringify([type, event['item_id'], event['output_index'], event['content_index']]);
      const text = open.get(place)?.text ?? new ChunkedText(turn.restorer, formatOf(type));
      open.set(place, { text, like: event });
      yield { ...event, delta: await text.push(event['delta']) };
    } else {
      if (LAST_EVENT.test(type)) yield* close(() => true);
      else if (type.endsWith('.done')) yield* close((like) => like['output_index'] === event['output_index']);
      const { response, item, part, annotation } = event;
      const copy = { ...event };
      for (const key of WHOLE_TEXTS)
        if (typeof copy[key] === 'string') copy[key] = await turn.restorer.restore(copy[key], formatOf(type));
      if (isObject(response)) copy['response'] = await restoreResponse(response, exchange);
      if (isObject(item)) copy['item'] = await restoreItem(item, exchange);
      if (isObject(part)) copy['part'] = await restoreItem(part, exchange);
      if (isObject(annotation)) copy['annotation'] = await turn.restore(readSettings(annotation), 'text');
      if (isObject(response) && LAST_EVENT.test(type)) await store(response, exchange);
      yield copy;
    }
  }
  yield* close(() => true);
}

/** A response also repeats the request's instructions, tools and metadata. */
async function restoreResponse({ output, ...rest }: Body, exchange: Exchange): Promise<Body> {
  const items = [];
  for (const item of objectsIn(output)) items.push(await restoreItem(item, exchange));
  return {
    ...(await exchange.turn.restore(readSettings(rest), 'text')),
    output: Array.isArray(output) ? items : output,
  };
}

function restoreItem(item: Body, { turn, replyFormat }: Exchange): Promise<Body> {
  return turn.restore(readMessage(item, 'assistant'), replyFormat);
}

async function store(response: Body, exchange: Exchange): Promise<void> {
  const items = objectsIn(response['output']).map((item) => readMessage(item, 'assistant'));
  for (const item of items) await noteThinkingIn(item, exchange);
  const answer = items.map(speechOf).filter(Boolean).join('\n');
  await exchange.turn.store(response['status'] === 'failed' ? '' : answer);
}
