import { isObject, jsonIn } from '../../platform/json.js';
import type { Memveil } from '../memveil.js';
import { maskDataUrl } from './files.js';
import type { PromptMasker } from './masker.js';
import { ChunkedText, type Encoding } from './restorer.js';
import { ChatTurn, type MemoryOptions } from './turn.js';

interface ToolCall {
  index?: number;
  function?: { arguments?: string | undefined } | undefined;
  custom?: { input?: string | undefined } | undefined;
}

/** The fields of a chat message, or of a chunk's delta, that hold text. Any others pass as they are. */
interface Texts {
  content?: unknown;
  refusal?: string | null | undefined;
  tool_calls?: readonly ToolCall[] | null | undefined;
  function_call?: { arguments?: string | undefined } | null | undefined;
}

interface ChatMessage extends Texts {
  role: string;
  name?: string | undefined;
}

interface Chunk {
  choices: readonly { index: number; delta?: Texts; finish_reason?: string | null }[];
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
  const turn = new ChatTurn(memveil, options, options.signal);
  const prompt = await turn.mask((masker) => options.messages.map((message) => maskMessage(masker, message)));
  const content: Encoding = options.json ? 'json' : 'text';
  return {
    messages: await turn.withContext(prompt, textOf),

    async finish(reply) {
      const restored = await mapTexts(reply, content, (text, _place, encoding) =>
        turn.restorer.restore(text, encoding),
      );
      await turn.store(textOf(reply));
      return restored;
    },

    finishStream: (chunks) => restoreStream(turn, chunks, content),
  };
}

function maskMessage<Message extends ChatMessage>(masker: PromptMasker, message: Message): Message {
  // These fields repeat the content in other forms, and would leak it unmasked.
  const {
    parsed: _parsed,
    annotations: _annotations,
    audio,
    ...copy
  } = structuredClone(message) as ChatMessage & Record<string, unknown>;
  const role = (['user', 'assistant', 'system'] as const).find((known) => known === copy.role) ?? 'tool';
  const json = (text: string): string =>
    typeof jsonIn(text) === 'object' ? masker.jsonText(text) : masker.text('tool', text);
  const mask = (holder: unknown, key: string, how = (text: string) => masker.text(role, text)): void => {
    if (isObject(holder) && typeof holder[key] === 'string') holder[key] = how(holder[key]);
  };

  // Some providers allow no brackets in a name.
  if (role !== 'tool')
    mask(copy, 'name', (name) =>
      masker
        .name(role, name)
        .replace(/[[\]]/g, '')
        .replace(/\.(?=\d)/g, '_'),
    );
  mask(copy, 'content', role === 'tool' ? json : undefined);
  for (const key of ['refusal', 'reasoning', 'reasoning_content']) mask(copy, key);
  for (const part of Array.isArray(copy.content) ? (copy.content as unknown[]) : []) {
    for (const key of ['text', 'refusal']) mask(part, key);
    if (!isObject(part)) continue;
    mask(part['file'], 'filename');
    mask(part['file'], 'file_data', (url) => maskDataUrl(masker, url));
  }
  for (const call of [{ function: copy.function_call }, ...(copy.tool_calls ?? [])] as ToolCall[]) {
    mask(call.function, 'arguments', json);
    mask(call.custom, 'input');
    if (call.function) Reflect.deleteProperty(call.function, 'parsed_arguments');
  }
  return { ...copy, ...(isObject(audio) && { audio: { id: audio['id'] } }) } as unknown as Message;
}

function textOf({ content }: Texts): string {
  if (typeof content === 'string') return content;
  const parts = Array.isArray(content) ? (content as unknown[]) : [];
  return parts
    .flatMap((part) => (isObject(part) && typeof part['text'] === 'string' ? part['text'] : []))
    .join('\n');
}

/**
 * Copies a reply or a delta, and maps each of its texts. `place` names the text's field, and is the same in every
 * chunk of a stream.
 */
async function mapTexts<T extends Texts>(
  texts: T,
  content: Encoding,
  map: (text: string, place: string, encoding: Encoding) => Promise<string>,
): Promise<T> {
  const copy: Texts = structuredClone(texts);
  if (typeof copy.content === 'string') copy.content = await map(copy.content, 'content', content);
  if (typeof copy.refusal === 'string') copy.refusal = await map(copy.refusal, 'refusal', 'text');
  if (copy.function_call?.arguments)
    copy.function_call.arguments = await map(copy.function_call.arguments, 'function_call', 'json');
  for (const [i, { index = i, function: called, custom }] of (copy.tool_calls ?? []).entries()) {
    if (called?.arguments) called.arguments = await map(called.arguments, `function ${index}`, 'json');
    if (custom?.input) custom.input = await map(custom.input, `custom ${index}`, 'text');
  }
  return copy as T;
}

async function* restoreStream<C extends Chunk>(
  turn: ChatTurn,
  chunks: AsyncIterable<C>,
  content: Encoding,
): AsyncIterable<C> {
  const texts = new Map<number, Map<string, ChunkedText>>();
  let last: C | undefined;

  /** Flushes buffered text that turned out not to be a token, as an extra chunk. */
  async function* rest(choice: number, like: C): AsyncIterable<C> {
    for (const [place, text] of texts.get(choice) ?? []) {
      const tail = await text.push('', true);
      if (tail !== '')
        yield { ...like, choices: [{ index: choice, delta: deltaAt(place, tail), finish_reason: null }] };
    }
  }

  for await (const chunk of chunks) {
    const choices = [];
    for (const choice of chunk.choices) {
      const own = texts.get(choice.index) ?? new Map<string, ChunkedText>();
      texts.set(choice.index, own);
      const delta = await mapTexts(choice.delta ?? {}, content, (piece, place, encoding) => {
        const text = own.get(place) ?? new ChunkedText(turn.restorer, encoding);
        own.set(place, text);
        return text.push(piece, Boolean(choice.finish_reason));
      });
      if (choice.finish_reason) yield* rest(choice.index, chunk);
      choices.push(choice.delta ? { ...choice, delta } : choice);
    }
    last = chunk;
    yield { ...chunk, choices };
  }
  for (const choice of texts.keys()) if (last) yield* rest(choice, last);
  await turn.store(texts.get(0)?.get('content')?.masked ?? '');
}

function deltaAt(place: string, text: string): Texts {
  const [kind = '', index] = place.split(' ');
  if (kind === 'function_call') return { function_call: { arguments: text } };
  if (index === undefined) return { [kind]: text };
  return {
    tool_calls: [{ index: Number(index), [kind]: { [kind === 'custom' ? 'input' : 'arguments']: text } }],
  };
}
