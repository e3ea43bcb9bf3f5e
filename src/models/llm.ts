import { z } from 'zod';
import type { MaskedText } from '../domain/brands.js';
import { MemveilError, safeMessage } from '../platform/errors.js';
import { postJson } from './openai-http.js';

/** A language model. memveil writes the instruction, and all user content is masked. */
export interface Llm {
  readonly model: string;
  /** Rejects with `unavailable` when it fails or takes too long. */
  complete(
    prompt: { instruction: string; input: MaskedText; json?: boolean },
    signal?: AbortSignal,
  ): Promise<string>;
}

export interface LlmOptions {
  /** Ends in `/v1`. */
  url: string;
  model: string;
  apiKey: string | undefined;
  timeoutMs: number;
}

/** The limit includes a reasoning model's thinking tokens. */
const MAX_COMPLETION_TOKENS = 4000;

const Reply = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.string().nullish() }) })).min(1),
});

/** Any server that speaks OpenAI's `/v1/chat/completions`: also Ollama, vLLM and llama.cpp. */
export function openAiLlm({ model, timeoutMs, ...server }: LlmOptions): Llm {
  return {
    model,
    async complete({ instruction, input, json = false }, signal) {
      const messages = [
        { role: 'system', content: instruction },
        { role: 'user', content: input },
      ];
      const body = {
        model,
        messages,
        // OpenAI's reasoning models refuse `max_tokens`, and any `temperature` but their own.
        max_completion_tokens: MAX_COMPLETION_TOKENS,
        ...(json && { response_format: { type: 'json_object' } }),
      };
      try {
        const deadline = AbortSignal.timeout(timeoutMs);
        const { status, reply } = await postJson(
          server,
          'chat/completions',
          body,
          signal ? AbortSignal.any([signal, deadline]) : deadline,
        );
        if (status >= 300) throw new MemveilError('unavailable', `it answered HTTP ${status}`);
        return Reply.parse(reply).choices[0]?.message.content ?? '';
      } catch (cause) {
        throw new MemveilError(
          'unavailable',
          `The LLM failed: ${safeMessage(cause)}. Check the MEMVEIL_LLM_* settings.`,
          { cause },
        );
      }
    },
  };
}
