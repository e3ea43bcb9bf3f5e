import { restoreChunks, type Chunk } from '../../chat/completion-chunks.js';
import { readMessage, speechOf } from '../../chat/read-message.js';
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

/** OpenAI's chat completions. With several choices, the first is stored. */
export const chatCompletions: Format = {
  provider: 'openai',
  path: '/chat/completions',
  transcript: 'messages',
  wantsJson: (request) => isJsonFormat(request['response_format']),
  withContext: (content, context) => withTextPart(content, 'text', context),

  async restoreReply(reply, exchange) {
    const { turn, replyFormat } = exchange;
    const choices = [];
    let answer: string | undefined;
    for (const choice of objectsIn(reply['choices'])) {
      const read = isObject(choice['message']) ? readMessage(choice['message'], 'assistant') : undefined;
      answer ??= read && speechOf(read);
      if (read) await noteThinkingIn(read, exchange);
      choices.push(read ? { ...choice, message: await turn.restore(read, replyFormat) } : choice);
    }
    await turn.store(answer ?? '');
    return choices.length > 0 ? { ...reply, choices } : reply;
  },

  restoreStream: (events, exchange) =>
    restoreChunks(
      exchange.turn,
      notingThinking(events, exchange) as AsyncIterable<Body & Chunk>,
      exchange.replyFormat,
    ),
};

/** Gateways such as OpenRouter and LiteLLM stream another provider's signed thinking in these fields. */
const SIGNED_THINKING = { reasoning_details: 'text', thinking_blocks: 'thinking' };

async function* notingThinking(chunks: AsyncIterable<Body>, exchange: Exchange): AsyncIterable<Body> {
  const thoughts = new Map<string, string>();
  for await (const chunk of chunks) {
    for (const { index, delta } of objectsIn(chunk['choices']))
      for (const [field, key] of Object.entries(SIGNED_THINKING))
        for (const { [key]: piece, index: block } of objectsIn(valueAt(delta, field))) {
          const place = JSON.stringify([index, field, block]);
          if (typeof piece === 'string') thoughts.set(place, (thoughts.get(place) ?? '') + piece);
        }
    yield chunk;
  }
  for (const thought of thoughts.values()) await exchange.noteThinking(thought);
}
