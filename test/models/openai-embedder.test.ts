import { expect, it } from 'vitest';
import type { MaskedText } from '../../src/domain/brands.js';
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
