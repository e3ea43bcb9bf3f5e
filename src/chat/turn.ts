import { LIMITS } from '../domain/limits.js';
import { replaceSpans, type Range } from '../domain/pii.js';
import { itemAt } from '../platform/lists.js';
import { readMessage, roleOf, speechOf, type Part, type ReadMessage } from './read-message.js';
import { Restorer, type ReplyFormat } from './restorer.js';
import { textsOf, withTexts, withValues, type MessageText, type MessageTexts } from './texts.js';

export type SpansOf = (text: MessageText) => readonly (Range & { token: string })[];

export interface StoredMessage {
  role: 'user' | 'assistant';
  content: string;
}

/** One user's memory, as a turn needs it. The client reaches it over HTTP, and the proxy directly. */
export interface ChatMemory {
  /** Rejects when it cannot mask, so that nothing goes out unmasked. */
  mask(messages: readonly MessageTexts[]): Promise<SpansOf>;
  /** Restores a JSON text. */
  unmask(json: string): Promise<string>;
  /** Returns the context. A prompt that brings its own transcript needs none from the session. */
  recall(query: string, hasTranscript: boolean): Promise<string>;
  /** Does not reject, since the reply is worth having without it. */
  store(messages: StoredMessage[]): Promise<void>;
}

/** One call to a model: mask and recall before it, restore and store after it. */
export class ChatTurn {
  readonly restorer: Restorer;
  /** What the user has said since the model's last answer, until it is stored. */
  #said: string[] = [];

  constructor(
    private readonly memory: ChatMemory,
    types?: Iterable<string>,
  ) {
    this.restorer = new Restorer((json) => memory.unmask(json), types);
  }

  /** Masked copies of the messages. */
  async mask<Message extends object>(messages: readonly ReadMessage<Message>[]): Promise<Message[]> {
    const all = messages.map(textsOf);
    const spansOf = await this.memory.mask(all);
    return all.map(({ role, texts }, i) =>
      withTexts(
        itemAt(messages, i),
        texts.map((one) => {
          const { text, use } = one;
          const spans = spansOf(one);
          for (const { token, start, end } of spans) this.restorer.learn(token, text.slice(start, end));
          // Some providers allow no brackets in a name.
          if (use === 'name')
            return replaceSpans(text, spans, ({ token }) => token.slice(1, -1).replace('.', '_'));
          const masked = replaceSpans(text, spans, ({ token }) => token);
          if (role !== 'assistant') this.restorer.noteInput(masked);
          return masked;
        }),
      ),
    );
  }

  /** The context for a masked prompt, or "". Also notes what is new in the prompt, for `store`. */
  async recall(prompt: readonly object[]): Promise<string> {
    const lastAnswer = prompt.findLastIndex((message) => roleOf(message) === 'assistant');
    // This is empty in the later steps of a tool loop, because the first step stored the user's messages.
    this.#said = prompt.slice(lastAnswer + 1).flatMap((message) => saidIn(message) ?? []);
    const latest =
      this.#said.join('\n') || saidIn(prompt.findLast((message) => saidIn(message) !== undefined) ?? {});
    if (latest === undefined) return '';
    const context = await this.memory.recall(
      latest.trim().slice(-LIMITS.queryLength).toWellFormed(),
      lastAnswer >= 0,
    );
    this.restorer.noteInput(context);
    // A stored secret's number belongs to an earlier call, and must not be taken for one of this call's.
    return context.replace(/\[SECRET_[\d.]+\]/g, '[SECRET]');
  }

  /** A copy of a reply with its values restored. `format` is that of its speech. */
  async restore<Message extends object>(
    { message, parts }: ReadMessage<Message>,
    format: ReplyFormat,
  ): Promise<Message> {
    const changes = [];
    for (const { use, path, value } of parts.filter(isRestored)) {
      const own = use === 'speech' ? format : path.at(-1) === 'arguments' ? 'json' : 'text';
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      const restored = await this.restorer.restore(text, text === value ? own : 'json');
      if (restored !== text)
        changes.push({ path, value: text === value ? restored : (JSON.parse(restored) as unknown) });
    }
    return withValues(message, changes);
  }

  /** Stores what the user said last, and the model's answer, both still masked. Call it after restoring. */
  async store(answer: string): Promise<void> {
    const messages = [
      ...this.#said.splice(0).map((content) => ({ role: 'user' as const, content })),
      ...(answer.trim() === ''
        ? []
        : [{ role: 'assistant' as const, content: this.restorer.withExactTokens(answer) }]),
    ];
    if (messages.length === 0) return;
    await this.memory.store(
      messages
        .slice(-LIMITS.messages)
        .map(({ role, content }) => ({ role, content: content.slice(0, LIMITS.textLength).toWellFormed() })),
    );
  }
}

/** What a user says in a message. A message of tool results says nothing. */
export function saidIn(message: object): string | undefined {
  const said = roleOf(message) === 'user' ? speechOf(readMessage(message)) : '';
  return said.trim() === '' ? undefined : said;
}

/** Providers sign thinking, and check it when it comes back. Only a plain field such as `reasoning_content` is never signed. */
function isRestored({ use, path, value, file }: Part): boolean {
  return !file && value !== undefined && (use !== 'thinking' || path.length === 1);
}
