/** A user's memory for a chat turn, reached through the client. */
import type { MessageText, MessageTexts } from '../../chat/texts.js';
import type { ChatMemory, SpansOf } from '../../chat/turn.js';
import type { ChatMessage, KnownValues } from '../../contract/messages.js';
import { LIMITS } from '../../domain/limits.js';
import type { Role } from '../../domain/roles.js';
import { CLOSED_TO_WRITES } from '../../platform/errors.js';
import { chunks, distinct } from '../../platform/lists.js';
import { MemveilError } from '../errors.js';
import type { Memveil, RecallInput } from '../memveil.js';

export interface MemoryOptions {
  /** May be left out with a credential that is bound to a user. */
  userId?: string | undefined;
  sessionId?: string | undefined;
  /** Also recalls from this team. The exchange is stored only for the user. */
  team?: string | undefined;
  /** Values from your own records, such as the user's name, to be masked wherever they appear. */
  knownValues?: KnownValues | undefined;
  recall?:
    | Pick<RecallInput, 'topK' | 'maxTokens' | 'timeZone' | 'minScore' | 'filter' | 'intent' | 'profile'>
    | undefined;
  /** Called when the exchange could not be stored. The reply is still returned. The default is `console.warn`. */
  onStoreError?: ((error: unknown) => void) | undefined;
  /** Called with the types of the prompt's media, such as images, which go to the model unmasked. Throw to refuse them. */
  onMedia?: ((types: string[]) => void) | undefined;
}

export function remoteMemory(
  memveil: Memveil,
  options: MemoryOptions,
  signal: AbortSignal | undefined,
): ChatMemory {
  const { userId, team, sessionId, knownValues, recall, onMedia } = options;
  const { onStoreError = (error) => console.warn('memveil did not store an exchange:', error) } = options;
  const send = (messages: ChatMessage[]) =>
    memveil.mask({ userId, team, sessionId, knownValues, messages }, { signal });

  return {
    async mask(messages) {
      const media = distinct(messages.flatMap((message) => message.media));
      if (media.length > 0) {
        onMedia?.(media);
        // The media itself is not sent. The server only says whether the tenant allows any.
        await send([{ role: 'user', content: [{ type: 'media' }] }]);
      }
      return findSpans(messages, send);
    },

    unmask: async (text) =>
      (await memveil.unmask({ userId, team, sessionId, text, format: 'json' }, { signal })).text,

    async recall(query, hasTranscript) {
      const request = { ...recall, userId, team, query, sessionId: hasTranscript ? undefined : sessionId };
      return (await memveil.recall(request, { signal })).context;
    },

    async store(messages) {
      try {
        await memveil.remember({ userId, sessionId, messages });
      } catch (error) {
        if (!(error instanceof MemveilError && CLOSED_TO_WRITES.has(error.code))) onStoreError(error);
      }
    },
  };
}

type Spans = ReturnType<SpansOf>;

/** Sends each text as a message of its own, so that a prompt of any length and with files of any size can be masked. */
async function findSpans(
  messages: readonly MessageTexts[],
  send: (messages: ChatMessage[]) => Promise<{ spans: (Spans[number] & { message?: number | undefined })[] }>,
): Promise<SpansOf> {
  const pieces = messages.flatMap(({ role, texts }) => texts.map((text) => pieceOf(role, text)));
  const found = new Map<MessageText, Spans>();
  for (const batch of chunks(pieces, LIMITS.messages)) {
    const { spans } = await send(batch.map(({ message }) => message));
    batch.forEach(({ text, from }, index) => {
      const own = spans.filter(({ message, end }) => message === index && end > from);
      found.set(
        text,
        own.map(({ token, start, end }) => ({ token, start: Math.max(0, start - from), end: end - from })),
      );
    });
  }
  return (text) => found.get(text) ?? [];
}

/** A value is sent after its key, as a hint for detection. `from` is where the value begins. */
function pieceOf(role: Role, text: MessageText): { text: MessageText; message: ChatMessage; from: number } {
  const lead = text.key ? `${text.key.toWellFormed()}: ` : '';
  const content = lead + text.text;
  const { use } = text.part;
  if (use === 'speech' && content.length > LIMITS.textLength)
    throw new RangeError(
      `A ${role} text in the prompt has ${content.length} characters, and at most ${LIMITS.textLength} can be masked. Shorten or split it.`,
    );
  const message: ChatMessage =
    use === 'name'
      ? { role, name: content, content: null }
      : { role, content: use === 'speech' ? content : [{ type: 'tool_result', content }] };
  return { text, message, from: lead.length };
}

/** Inserts recalled context as a system message, after the prompt's own leading system messages. */
export function withContext<Message extends { role: string }>(
  prompt: readonly Message[],
  context: string,
): (Message | { role: 'system'; content: string })[] {
  if (context === '') return [...prompt];
  const at = prompt.findIndex(({ role }) => role !== 'system' && role !== 'developer');
  return [...prompt.slice(0, at), { role: 'system', content: context }, ...prompt.slice(at)];
}
