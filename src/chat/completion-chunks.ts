/** Restores a stream of OpenAI chat completion chunks. */
import { ChunkedText, type ReplyFormat } from './restorer.js';
import type { ChatTurn } from './turn.js';

interface ToolCall {
  index?: number;
  function?: { arguments?: string | undefined } | undefined;
  custom?: { input?: string | undefined } | undefined;
}

/** The fields of a chat message, or of a chunk's delta, that hold text. Any others pass as they are. */
export interface Texts {
  content?: unknown;
  refusal?: string | null | undefined;
  tool_calls?: readonly ToolCall[] | null | undefined;
  function_call?: { arguments?: string | undefined } | null | undefined;
}

export interface Chunk {
  choices: readonly { index: number; delta?: Texts; finish_reason?: string | null }[];
}

const PLAIN_TEXTS = ['refusal', 'reasoning', 'reasoning_content'];

/** Stores the exchange, with the first choice as its answer, once the stream has been read to its end. */
export async function* restoreChunks<C extends Chunk>(
  turn: ChatTurn,
  chunks: AsyncIterable<C>,
  format: ReplyFormat,
): AsyncIterable<C> {
  const texts = new Map<number, Map<string, ChunkedText>>();
  let last: C | undefined;
  let hasFailed = false;

  /** Passes on what was held back, as an extra chunk. Usage is left out, so that it is not counted twice. */
  async function* rest(choice: number, like: C, only?: string): AsyncIterable<C> {
    for (const [place, text] of texts.get(choice) ?? []) {
      const tail = (only ?? place) === place ? await text.push('', true) : '';
      const choices = [{ index: choice, delta: deltaAt(place, tail), finish_reason: null }];
      if (tail !== '') yield { ...like, ...('usage' in like && { usage: null }), choices };
    }
  }

  for await (const chunk of chunks) {
    hasFailed ||= 'error' in chunk && Boolean(chunk.error);
    // An error, or a provider's own notice, has no choices.
    if (!(chunk as Partial<Chunk>).choices) {
      yield chunk;
      continue;
    }
    const choices = [];
    for (const choice of chunk.choices) {
      const own = texts.get(choice.index) ?? new Map<string, ChunkedText>();
      texts.set(choice.index, own);
      const delta = await mapTexts(choice.delta ?? {}, format, (piece, place, as) => {
        const text = own.get(place) ?? new ChunkedText(turn.restorer, as);
        own.set(place, text);
        return text.push(piece, Boolean(choice.finish_reason));
      });
      // A client takes the content for complete when a tool call begins. Calls may be interleaved, so they stay open.
      if (choice.finish_reason) yield* rest(choice.index, chunk);
      else if (choice.delta?.tool_calls?.length && !choice.delta.content)
        yield* rest(choice.index, chunk, 'content');
      choices.push(choice.delta ? { ...choice, delta } : choice);
    }
    last = chunk;
    yield { ...chunk, choices };
  }
  for (const choice of texts.keys()) if (last) yield* rest(choice, last);
  if (!hasFailed) await turn.store(texts.get(0)?.get('content')?.masked ?? '');
}

/** Copies a delta, and maps each of its texts. `place` names the text's field, and is the same in every chunk. */
async function mapTexts(
  texts: Texts,
  format: ReplyFormat,
  map: (text: string, place: string, format: ReplyFormat) => Promise<string>,
): Promise<Texts> {
  const copy: Texts & Record<string, unknown> = structuredClone({ ...texts });
  for (const key of ['content', ...PLAIN_TEXTS]) {
    const text = copy[key];
    if (typeof text === 'string' && text !== '')
      copy[key] = await map(text, key, key === 'content' ? format : 'text');
  }
  if (copy.function_call?.arguments)
    copy.function_call.arguments = await map(copy.function_call.arguments, 'function_call', 'json');
  for (const [i, { index = i, function: called, custom }] of (copy.tool_calls ?? []).entries()) {
    if (called?.arguments) called.arguments = await map(called.arguments, `function ${index}`, 'json');
    if (custom?.input) custom.input = await map(custom.input, `custom ${index}`, 'text');
  }
  return copy;
}

function deltaAt(place: string, text: string): Texts {
  const [kind = '', index] = place.split(' ');
  if (kind === 'function_call') return { function_call: { arguments: text } };
  if (index === undefined) return { [kind]: text };
  return {
    tool_calls: [{ index: Number(index), [kind]: { [kind === 'custom' ? 'input' : 'arguments']: text } }],
  };
}
