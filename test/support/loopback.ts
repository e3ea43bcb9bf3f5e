import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { bagOfWords } from './fake-embedder.js';

/** An HTTP server for one test. What the handler returns is sent as JSON, unless it has answered by itself. */
export async function loopbackServer(
  handle: (body: string, request: IncomingMessage, response: ServerResponse) => unknown,
) {
  const server = createServer((request, response) => {
    void text(request).then(async (body) => {
      const reply = await handle(body, request, response);
      if (!response.headersSent)
        response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
      return reply;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port };
}

/** An OpenAI-compatible embedder that records what it is sent. */
export async function embeddingServer(beforeAnswering = async () => {}) {
  const embedder = { heard: [] as string[], dimensions: 256 };
  const { url } = await loopbackServer(async (body) => {
    const { input } = JSON.parse(body);
    embedder.heard.push(...input);
    await beforeAnswering();
    return {
      data: input.map((item, index) => ({ index, embedding: [...bagOfWords(item, embedder.dimensions)] })),
    };
  });
  return Object.assign(embedder, {
    environment: { MEMVEIL_EMBEDDER: 'openai', MEMVEIL_EMBEDDER_URL: `${url}/v1` },
  });
}

/** An OpenAI-compatible LLM that records what it is sent. */
export async function llmServer(answer: (input: string) => string | Promise<string>) {
  const heard: string[] = [];
  const { url } = await loopbackServer(async (body) => {
    const input = JSON.parse(body).messages.at(-1).content;
    heard.push(input);
    return { choices: [{ message: { content: await answer(input) } }] };
  });
  return { heard, environment: { MEMVEIL_LLM_URL: `${url}/v1`, MEMVEIL_LLM_MODEL: 'small' } };
}

export const WEBHOOK_SECRET = `whsec_${Buffer.from('a secret that only the tests know').toString('base64')}`;

/** A receiver of webhooks that records what it is sent, and answers with `status`. */
export async function webhookReceiver() {
  const receiver = {
    status: 204,
    received: new Array<{ path: string; headers: Record<string, string>; body: string }>(),
    events: new Array<{ type: string; data: Record<string, string> }>(),
  };
  const { url } = await loopbackServer((body, { url: path, headers }, response) => {
    receiver.received.push({ path, headers: headers as Record<string, string>, body });
    receiver.events.push(JSON.parse(body));
    response.writeHead(receiver.status, { location: '/elsewhere' }).end();
  });
  return Object.assign(receiver, {
    url,
    environment: { MEMVEIL_WEBHOOK_URL: `${url}/hook`, MEMVEIL_WEBHOOK_SECRET: WEBHOOK_SECRET },
  });
}
