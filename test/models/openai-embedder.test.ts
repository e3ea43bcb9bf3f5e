import { expect, it } from 'vitest';
import type { MaskedText } from '../../src/domain/brands.js';
import { TextRefused } from '../../src/models/embedder.js';
import { openAiEmbedder } from '../../src/models/openai-embedder.js';
import { loopbackServer } from '../support/loopback.js';

const texts = (count: number) => Array.from({ length: count }, (_, i) => String(i) as MaskedText);

async function embedderOn(handle: Parameters<typeof loopbackServer>[0]) {
  const { url } = await loopbackServer(handle);
  return openAiEmbedder({ url: `${url}/v1/`, model: 'small', dimensions: 2, apiKey: 'sk-test' }, Date.now);
}

it('sends batches with its key, and returns unit vectors in the order of the texts', async () => {
  const seen: unknown[] = [];
  const embedder = await embedderOn((body, { url, headers }) => {
    const { input, ...rest } = JSON.parse(body);
    seen.push([url, headers.authorization, input.length, rest]);
    return { data: input.map((text, index) => ({ index, embedding: [1, Number(text)] })).toReversed() };
  });
  const vectors = await embedder.embed(texts(40), 'passage');
  expect(vectors.map(([x, y]) => Math.round(y / x))).toEqual(texts(40).map(Number));
  expect(Math.hypot(...vectors[39])).toBeCloseTo(1);
  expect(seen).toEqual(
    [32, 8].map((size) => [
      '/v1/embeddings',
      'Bearer sk-test',
      size,
      { model: 'small', dimensions: 2, encoding_format: 'float' },
    ]),
  );
});

it.each([
  [401, { error: 'an echo of the input' }, /HTTP 401/],
  [200, { data: [] }, /one vector for each text/],
  [200, { data: [{ embedding: [1, 2, 3] }] }, /not of size 2/],
  [200, { data: [{ embedding: [0, 0] }] }, /failed/],
])('is unavailable when the server answers %i with %j', async (status, reply, message) => {
  const embedder = await embedderOn((_body, _request, response) => {
    response.statusCode = status;
    return reply;
  });
  await expect(embedder.embed(texts(1), 'query')).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringMatching(message),
  });
  expect(embedder.problem()).toMatch(message);
});

const vectorsFor = (input: string[]) => ({
  data: input.map((text, index) => ({ index, embedding: [1, Number(text)] })),
});

it('tries again after a 429, and names the setting for a quota when that does not help', async () => {
  let refusals = 2;
  const embedder = await embedderOn((body, _request, response) =>
    refusals-- > 0
      ? response.writeHead(429, { 'retry-after': '0' }).end()
      : vectorsFor(JSON.parse(body).input),
  );
  expect(await embedder.embed(texts(1), 'query')).toHaveLength(1);
  refusals = Infinity;
  await expect(embedder.embed(texts(1), 'query')).rejects.toThrow('MEMVEIL_EMBEDDER_REQUESTS_PER_MINUTE');
});

it('sends fewer texts at once to a server that refuses so many, from then on', async () => {
  let sizes: number[] = [];
  const embedder = await embedderOn((body, _request, response) => {
    const { input } = JSON.parse(body);
    sizes.push(input.length);
    return input.length > 10 || input.includes('bad') ? response.writeHead(413).end() : vectorsFor(input);
  });
  const vectors = await embedder.embed(texts(32), 'passage');
  expect(vectors.map(([x, y]) => Math.round(y / x))).toEqual(texts(32).map(Number));
  // A text that the server always refuses says nothing about the batch size that it accepts.
  await expect(embedder.embed([...texts(7), 'bad'], 'passage')).rejects.toBeInstanceOf(TextRefused);
  sizes = [];
  await embedder.embed(texts(32), 'passage');
  expect(sizes).toEqual([8, 8, 8, 8]);
});

it('leaves out the dimensions for a server that refuses them, as vLLM does', async () => {
  const asked: unknown[] = [];
  const embedder = await embedderOn((body, _request, response) => {
    const { input, dimensions } = JSON.parse(body);
    asked.push(dimensions);
    return dimensions ? response.writeHead(400).end() : vectorsFor(input);
  });
  for (const count of [3, 1]) expect(await embedder.embed(texts(count), 'passage')).toHaveLength(count);
  expect(asked).toEqual([2, undefined, undefined]);
});
