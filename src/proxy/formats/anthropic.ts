import { readMessage, speechOf } from '../../chat/read-message.js';
import { ChunkedText } from '../../chat/restorer.js';
import { isObject } from '../../platform/json.js';
import { isJsonFormat, objectsIn, valueAt, type Body, type Format } from '../format.js';
import { noteThinkingIn } from '../thinking.js';

/** Anthropic's Messages API. */
export const anthropicMessages: Format = {
  provider: 'anthropic',
  path: '/messages',
  transcript: 'messages',
  system: 'system',
  wantsJson: (request) =>
    isJsonFormat(valueAt(request, 'output_config', 'format') ?? request['output_format']),

  // A block of its own, so that a cache breakpoint on the user's block comes before the context.
  withContext: (content, text) => [...blocksOf(content), { type: 'text', text }],

  finishRequest(request, original) {
    const given = objectsIn(original['messages']);
    const messages = objectsIn(request['messages']);
    const lastGiven = blocksOf(given.at(-1)?.['content']);
    const endsInContext = blocksOf(messages.at(-1)?.['content']).length > lastGiven.length;
    const checked = {
      ...request,
      messages: messages.flatMap((message, i) => withoutAlteredThinking(message, given[i])),
    };
    return endsInContext ? cachedBeforeContext(checked) : checked;
  },

  async restoreReply(reply, exchange) {
    const read = readMessage(reply, 'assistant');
    const restored = await exchange.turn.restore(read, exchange.replyFormat);
    await noteThinkingIn(read, exchange);
    await exchange.turn.store(speechOf(read));
    return restored;
  },

  async *restoreStream(events, exchange) {
    const { turn, replyFormat } = exchange;
    const texts = new Map<unknown, { text: ChunkedText; type: unknown; key: string }>();
    const thinking = new Map<unknown, string>();
    const answers: ChunkedText[] = [];

    async function* close(index: unknown): AsyncIterable<Body> {
      const open = texts.get(index);
      const tail = await open?.text.push('', true);
      if (open && tail)
        yield { type: 'content_block_delta', index, delta: { type: open.type, [open.key]: tail } };
      const thought = thinking.get(index);
      if (thought) await exchange.noteThinking(thought);
      texts.delete(index);
      thinking.delete(index);
    }

    for await (const event of events) {
      const { type, index, delta, content_block: block } = event;
      const key = ['text', 'partial_json'].find((name) => typeof valueAt(delta, name) === 'string');
      const thought = valueAt(delta ?? block, 'thinking');
      if (typeof thought === 'string') thinking.set(index, (thinking.get(index) ?? '') + thought);

      if (isObject(delta) && key !== undefined) {
        const text =
          texts.get(index)?.text ?? new ChunkedText(turn.restorer, key === 'text' ? replyFormat : 'json');
        if (key === 'text' && !texts.has(index)) answers.push(text);
        texts.set(index, { text, type: delta['type'], key });
        yield { ...event, delta: { ...delta, [key]: await text.push(String(delta[key])) } };
      } else if (isObject(block))
        yield { ...event, content_block: await turn.restore(readMessage(block, 'assistant'), replyFormat) };
      else if (isObject(delta) && 'citation' in delta)
        yield { ...event, delta: await turn.restore(readMessage(delta, 'assistant'), 'text') };
      else {
        if (type === 'content_block_stop') yield* close(index);
        if (type === 'message_stop') await turn.store(answers.map(({ masked }) => masked).join('\n'));
        yield event;
      }
    }
    for (const index of texts.keys()) yield* close(index);
  },
};

function blocksOf(content: unknown): Body[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : objectsIn(content);
}

/** The provider refuses signed thinking that masking has changed, so such a block is dropped. */
function withoutAlteredThinking(message: Body, original: Body | undefined): Body[] {
  const given = objectsIn(original?.['content']);
  const blocks = objectsIn(message['content']);
  const kept = blocks.filter(
    (block, i) => !block['signature'] || block['thinking'] === given[i]?.['thinking'],
  );
  if (kept.length === blocks.length) return [message];
  return kept.length > 0 ? [{ ...message, content: kept }] : [];
}

/** A request's own `cache_control` puts the breakpoint on the last block. No later request repeats the context, so the breakpoint moves before it. */
function cachedBeforeContext(request: Body & { messages: Body[] }): Body {
  const { cache_control, messages, ...rest } = request;
  const last = messages.at(-1);
  if (!cache_control || !last) return request;
  const blocks = blocksOf(last['content']);
  const content = blocks.with(blocks.length - 2, { cache_control, ...blocks.at(-2) });
  return { ...rest, messages: [...messages.slice(0, -1), { ...last, content }] };
}
