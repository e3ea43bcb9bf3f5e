import { restoreChunks, type Chunk, type Texts } from '../../chat/completion-chunks.js';
import { readMessage, speechOf } from '../../chat/read-message.js';
import { ChatTurn } from '../../chat/turn.js';
import { isObject } from '../../platform/json.js';
import type { Memveil } from '../memveil.js';
import { remoteMemory, withContext, type MemoryOptions } from './remote-memory.js';

interface ChatMessage extends Texts {
  role: string;
  name?: string | undefined;
}

export interface Chat<Message> {
  /** The messages to send to the model: masked, and with recalled context added. */
  messages: (Message | { role: 'system'; content: string })[];
  /** Stores the exchange, and returns the reply with its values restored. */
  finish<Reply extends Texts>(reply: Reply): Promise<Reply>;
  /** Like `finish`, for a stream. The exchange is stored once the stream has been read to its end. */
  finishStream<C extends Chunk>(chunks: AsyncIterable<C>): AsyncIterable<C>;
}

/** Memory for one call of an OpenAI-style chat loop. With `json`, the reply's content is JSON, and values are escaped for it. */
export async function beginChat<Message extends ChatMessage>(
  memveil: Memveil,
  options: MemoryOptions & { messages: readonly Message[]; json?: boolean; signal?: AbortSignal },
): Promise<Chat<Message>> {
  const turn = new ChatTurn(remoteMemory(memveil, options, options.signal));
  const prompt = await turn.mask(options.messages.map((message) => readMessage(withAudioId(message))));
  const format = options.json ? 'json' : 'auto';
  return {
    messages: withContext(prompt, await turn.recall(prompt)),

    async finish(reply) {
      const read = readMessage(reply, 'assistant');
      const restored = await turn.restore(read, format);
      await turn.store(speechOf(read));
      return restored;
    },

    finishStream: (chunks) => restoreChunks(turn, chunks, format),
  };
}

/** The provider needs only the id of a spoken reply. */
function withAudioId<Message extends object>(message: Message): Message {
  return 'audio' in message && isObject(message.audio)
    ? { ...message, audio: { id: message.audio['id'] } }
    : message;
}
