/** `memveil/ai-sdk`: automatic memory as middleware for the Vercel AI SDK. */
import type { LanguageModelMiddleware } from 'ai';
import { readMessage, speechOf } from '../../chat/read-message.js';
import { ChunkedText } from '../../chat/restorer.js';
import type { ReplyFormat } from '../../chat/token-writer.js';
import { ChatTurn } from '../../chat/turn.js';
import { remoteMemory, withContext, type MemoryOptions } from '../chat/remote-memory.js';
import type { Memveil } from '../memveil.js';

type Params = Parameters<NonNullable<LanguageModelMiddleware['wrapGenerate']>>[0]['params'];
type Stream = Awaited<ReturnType<NonNullable<LanguageModelMiddleware['wrapStream']>>>['stream'];
type StreamPart = Stream extends ReadableStream<infer Part> ? Part : never;

/**
 * Before a call, the middleware masks the prompt and adds recalled context. Afterwards it stores the exchange, and
 * restores the values in the reply and in tool arguments. A call's `providerOptions.memveil` overrides `options`.
 */
export function memveilMiddleware(memveil: Memveil, options: MemoryOptions = {}): LanguageModelMiddleware {
  async function begin(params: Params): Promise<{ turn: ChatTurn; masked: Params; format: ReplyFormat }> {
    const { memveil: own, ...providerOptions } = params.providerOptions ?? {};
    const turn = new ChatTurn(remoteMemory(memveil, overridden(options, own), params.abortSignal));
    const prompt = await turn.mask(params.prompt.map((message) => readMessage(message)));
    return {
      turn,
      masked: { ...params, providerOptions, prompt: withContext(prompt, await turn.recall(prompt)) },
      format: params.responseFormat?.type === 'json' ? 'json' : 'auto',
    };
  }

  return {
    specificationVersion: 'v3',

    async wrapGenerate({ model, params }) {
      const { turn, masked, format } = await begin(params);
      const result = await model.doGenerate(masked);
      const content: typeof result.content = [];
      // Reasoning keeps its tokens: providers sign it, and check it when it is sent back.
      for (const part of result.content) {
        if (part.type === 'text')
          content.push({ ...part, text: await turn.restorer.restore(part.text, format) });
        else if (part.type === 'tool-call')
          content.push({ ...part, input: await turn.restorer.restore(part.input, 'json') });
        else content.push(part);
      }
      await turn.store(speechOf(readMessage({ content: result.content }, 'assistant')));
      return { ...result, content };
    },

    async wrapStream({ model, params }) {
      const { turn, masked, format } = await begin(params);
      const result = await model.doStream(masked);
      return { ...result, stream: result.stream.pipeThrough(restoring(turn, format)) };
    },
  };
}

/** One user's session and known values must not be stored for another. */
function overridden(options: MemoryOptions, own: MemoryOptions = {}): MemoryOptions {
  const isAnother = options.userId !== undefined && 'userId' in own && own.userId !== options.userId;
  return { ...options, ...(isAnother && { sessionId: undefined, knownValues: undefined }), ...own };
}

function restoring(turn: ChatTurn, format: ReplyFormat): TransformStream<StreamPart, StreamPart> {
  type Kind = 'text-delta' | 'tool-input-delta';
  type Output = TransformStreamDefaultController<StreamPart>;
  const texts = {
    'text-delta': new Map<string, ChunkedText>(),
    'tool-input-delta': new Map<string, ChunkedText>(),
  };
  const answers: ChunkedText[] = [];
  let hasFailed = false;

  function open(type: Kind, id: string, as: ReplyFormat): ChunkedText {
    const text = new ChunkedText(turn.restorer, as);
    texts[type].set(id, text);
    if (type === 'text-delta') answers.push(text);
    return text;
  }

  async function close(type: Kind, id: string, output: Output): Promise<void> {
    const delta = await texts[type].get(id)?.push('', true);
    texts[type].delete(id);
    if (delta) output.enqueue({ type, id, delta });
  }

  async function closeAll(output: Output): Promise<void> {
    for (const type of ['text-delta', 'tool-input-delta'] as const)
      for (const id of texts[type].keys()) await close(type, id, output);
  }

  return new TransformStream({
    async transform(part, output) {
      switch (part.type) {
        case 'text-delta':
        case 'tool-input-delta': {
          const text =
            texts[part.type].get(part.id) ??
            open(part.type, part.id, part.type === 'text-delta' ? format : 'json');
          return output.enqueue({ ...part, delta: await text.push(part.delta) });
        }
        case 'tool-call':
          return output.enqueue({ ...part, input: await turn.restorer.restore(part.input, 'json') });
        case 'tool-input-start':
          open('tool-input-delta', part.id, part.inputEncoding ?? 'json');
          break;
        case 'text-end':
        case 'tool-input-end':
          await close(part.type === 'text-end' ? 'text-delta' : 'tool-input-delta', part.id, output);
          break;
        case 'error':
          hasFailed = true;
          break;
        case 'finish':
          await closeAll(output);
          if (!hasFailed) await turn.store(answers.map((text) => text.masked).join('\n'));
          break;
      }
      output.enqueue(part);
    },
    flush: closeAll,
  });
}
