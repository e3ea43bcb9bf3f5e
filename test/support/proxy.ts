import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { onTestFinished } from 'vitest';
import { ROOT_KEY } from './client.js';
import { loopbackServer } from './loopback.js';
import { answer, type Said } from './provider.js';
import { startService } from './service.js';

export const USER = 'user-7731';

/** memveil on a port, with the providers' real clients before it and a stand-in provider behind it. */
export async function startProxy({ environment = {}, realModels = false } = {}) {
  const upstream = {
    heard: new Array<{ path: string; headers: IncomingHttpHeaders; body }>(),
    says: { text: 'Noted.' } as Said,
    cut: (text: string) => Array.from(text),
    /** Answers in place of the stand-in. */
    instead: undefined as ((response: ServerResponse) => unknown) | undefined,
    last: () => upstream.heard.at(-1).body,
  };
  const provider = await loopbackServer((text, { url: path, headers }, response) => {
    const body = text === '' ? undefined : JSON.parse(text);
    upstream.heard.push({ path, headers, body });
    return upstream.instead
      ? upstream.instead(response)
      : answer(path.split('?')[0], body, upstream.says, upstream.cut, response);
  });
  const service = await startService({
    realModels,
    environment: {
      MEMVEIL_UPSTREAM_URL: `${provider.url}/v1`,
      MEMVEIL_UPSTREAM_API_KEY: 'openai-key',
      MEMVEIL_ANTHROPIC_URL: provider.url,
      MEMVEIL_ANTHROPIC_API_KEY: 'anthropic-key',
      ...environment,
    },
  });
  const url = await service.api.listen({ port: 0, host: '127.0.0.1' });
  onTestFinished(() => service.api.server.close().closeAllConnections());
  const clientsWith = (apiKey: string) => ({
    openai: new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 }),
    anthropic: new Anthropic({ baseURL: url, apiKey, authToken: null, maxRetries: 0 }),
  });
  const stored = async (query = {}) =>
    (await service.list('/memories', { userId: USER, ...query })).map(({ role, text }) => `${role}: ${text}`);
  return { service, upstream, url, stored, clientsWith, ...clientsWith(ROOT_KEY) };
}
