import { restoreChunks, type Chunk } from '../../chat/completion-chunks.js';
import { readMessage, speechOf } from '../../chat/read-message.js';
import { isObject } from '../../platform/json.js';
import { isJsonFormat, objectsIn, withTextPart, type Body, type Format } from '../format.js';

/** OpenAI's chat completions. With several choices, the first is stored. */
export const chatCompletions: Format = {
  provider: 'openai',
  path: '/chat/completions',
  transcript: 'messages',
  wantsJson: (request) => isJsonFormat(request['response_format']),
  withContext: (content, context) => withTextPart(content, 'text', context),

  async restoreReply(reply, { turn, replyFormat }) {
    const choices = [];
    let answer: string | undefined;
    for (const choice of objectsIn(reply['choices'])) {
      const read = isObject(choice['message']) ? readMessage(choice['message'], 'assistant') : undefined;
      answer ??= read && speechOf(read);
      choices.push(read ? { ...choice, message: await turn.restore(read, replyFormat) } : choice);
    }
    await turn.store(answer ?? '');
    return choices.length > 0 ? { ...reply, choices } : reply;
  },

  restoreStream: (events, { turn, replyFormat }) =>
    restoreChunks(turn, events as AsyncIterable<Body & Chunk>, replyFormat),
};
