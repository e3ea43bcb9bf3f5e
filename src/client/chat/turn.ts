import type { KnownValues } from '../../contract/messages.js';
import { LIMITS } from '../../domain/limits.js';
import { CLOSED_TO_WRITES } from '../../platform/errors.js';
import { MemveilError } from '../errors.js';
import type { Memveil, RecallInput } from '../memveil.js';
import { masked, type PromptMasker } from './masker.js';
import { Restorer } from './restorer.js';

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
}

/** The role and the text of each message in a masked prompt. */
type Outline = readonly { role: string; text: string }[];

/** One call to a model: mask and recall before it, restore and store after it. */
export class ChatTurn {
  readonly restorer: Restorer;
  #said: string[] = [];

  constructor(
    private readonly memveil: Memveil,
    private readonly options: MemoryOptions,
    private readonly signal: AbortSignal | undefined,
  ) {
    const { userId, team, sessionId } = options;
    this.restorer = new Restorer(
      async (text) => (await memveil.unmask({ userId, team, sessionId, text }, { signal })).text,
    );
  }

  /** Rejects when memveil cannot mask, so that nothing goes out unmasked. */
  mask<Prompt>(copy: (masker: PromptMasker) => Prompt): Promise<Prompt> {
    const { userId, team, sessionId, knownValues } = this.options;
    return masked(
      copy,
      (messages) =>
        this.memveil.mask({ userId, team, sessionId, knownValues, messages }, { signal: this.signal }),
      (token, value) => this.restorer.learn(token, value),
    );
  }

  /** Inserts recalled context as a system message, after the prompt's own leading system messages. */
  async withContext<Message extends { role: string }>(
    prompt: readonly Message[],
    textOf: (message: Message) => string,
  ): Promise<(Message | { role: 'system'; content: string })[]> {
    const { userId, team, sessionId, recall } = this.options;
    const outline: Outline = prompt.map((message) => ({ role: message.role, text: textOf(message) }));
    const lastAnswer = outline.findLastIndex(({ role }) => role === 'assistant');
    const saidIn = (part: Outline): string[] =>
      part.filter(({ role, text }) => role === 'user' && text.trim() !== '').map(({ text }) => text);
    // This is empty in the later steps of a tool loop, because the first step stored the user's messages.
    this.#said = saidIn(outline.slice(lastAnswer + 1));
    const query = (this.#said.join('\n') || saidIn(outline).at(-1))
      ?.trim()
      .slice(-LIMITS.queryLength)
      .toWellFormed();
    if (query === undefined) return [...prompt];

    // A prompt that brings its own transcript needs none from the session.
    const request = { ...recall, userId, team, query, sessionId: lastAnswer < 0 ? sessionId : undefined };
    const { context } = await this.memveil.recall(request, { signal: this.signal });
    if (context === '') return [...prompt];
    // A stored secret's number belongs to an earlier call, and must not be taken for one of this call's.
    const content = context.replace(/\[SECRET_[\d.]+\]/g, '[SECRET]');
    const at = outline.findIndex(({ role }) => role !== 'system' && role !== 'developer');
    return [...prompt.slice(0, at), { role: 'system', content }, ...prompt.slice(at)];
  }

  /** Stores what the user said last, and the model's answer, both still masked. */
  async store(answer: string): Promise<void> {
    const {
      userId,
      sessionId,
      onStoreError = (error) => console.warn('memveil did not store an exchange:', error),
    } = this.options;
    const messages = [
      ...this.#said.map((content) => ({ role: 'user' as const, content })),
      ...(answer.trim() === ''
        ? []
        : [{ role: 'assistant' as const, content: answer.slice(0, LIMITS.textLength).toWellFormed() }]),
    ];
    if (messages.length === 0) return;
    try {
      await this.memveil.remember({ userId, sessionId, messages });
    } catch (error) {
      if (!(error instanceof MemveilError && CLOSED_TO_WRITES.has(error.code))) onStoreError(error);
    }
  }
}
