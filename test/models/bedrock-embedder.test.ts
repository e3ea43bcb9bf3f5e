import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { TextRefused } from '../../src/models/embedder.js';
import { createModels } from '../../src/models/models.js';
import { readSettings } from '../../src/settings/settings.js';
import { composeMasked } from '../../src/vault/passages.js';
import { isolateAws } from '../services/aws.js';
import { bagOfWords } from '../support/fake-embedder.js';
import { loopbackServer } from '../support/loopback.js';

beforeAll(isolateAws);

/** A mock of Titan, following its guide. It first answers with the errors in `failures`, one for each call. */
async function titan(failures: [status: number, name: string][] = [], dimensions = '256', rest = {}) {
  const calls = [];
  const { url } = await loopbackServer((text, request, response) => {
    const body = JSON.parse(text);
    calls.push({ path: decodeURIComponent(request.url), ...body });
    const [status, name] = failures.shift() ?? [];
    if (status)
      return response
        .writeHead(status, { 'x-amzn-errortype': name })
        .end(JSON.stringify({ message: body.inputText }));
    return { embedding: [...bagOfWords(body.inputText)], inputTextTokenCount: 1 };
  });
  const settings = {
    MEMVEIL_EMBEDDER: 'bedrock',
    MEMVEIL_EMBEDDER_URL: url,
    MEMVEIL_EMBEDDER_DIMENSIONS: dimensions,
    ...rest,
  };
  const models = createModels(readSettings(settings).models, Date.now);
  onTestFinished(() => models.close());
  return {
    calls,
    embedder: models.embedder,
    embed: (...texts: string[]) => models.embedder.embed(texts.map(composeMasked), 'passage'),
  };
}

it('sends one text a call, and keeps their order through a throttled one', async () => {
  const { calls, embed } = await titan([[429, 'ThrottlingException']]);
  const texts = Array.from({ length: 20 }, (_, i) => `word${i}`);
  const peakOf = (vector: Float32Array) => vector.indexOf(Math.max(...vector));
  expect((await embed(...texts)).map(peakOf)).toEqual(texts.map((text) => peakOf(bagOfWords(text))));
  expect([calls.length, calls.find(({ inputText }) => inputText === 'word0')]).toEqual([
    21,
    {
      path: '/model/amazon.titan-embed-text-v2:0/invoke',
      inputText: 'word0',
      dimensions: 256,
      normalize: true,
    },
  ]);
});

it('tells a refused text from a refused credential, and quotes neither', async () => {
  const { embed, embedder } = await titan([
    [400, 'ValidationException'],
    [403, 'AccessDeniedException'],
  ]);
  await expect(embed('marmalade')).rejects.toBeInstanceOf(TextRefused);
  await expect(embed('marmalade')).rejects.toThrow(/^Bedrock refused the credentials(?!.*marmalade)/);
  expect(embedder.problem()).toContain('IAM policy');
  await embed('marmalade');
  expect(embedder.problem()).toBeNull();
});

it('asks for 1,024 dimensions unless told otherwise, and takes no other size', async () => {
  await expect((await titan([], '')).embed('text')).rejects.toThrow('no vector of size 1024');
});

it('does not call beyond the quota that it is given', async () => {
  const { calls, embedder } = await titan([], '256', { MEMVEIL_EMBEDDER_REQUESTS_PER_MINUTE: '1' });
  await embedder.embed([composeMasked('first')], 'query');
  await expect(embedder.embed([composeMasked('second')], 'query')).rejects.toThrow('REQUESTS_PER_MINUTE');
  expect(calls).toHaveLength(1);
});

it('counts each text against the quota, though several go out together', async () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const { calls, embedder } = await titan([], '256', { MEMVEIL_EMBEDDER_REQUESTS_PER_MINUTE: '120' });
  const texts = Array.from({ length: 30 }, (_, i) => composeMasked(`word${i}`));
  await expect(embedder.embed(texts, 'query')).rejects.toThrow('REQUESTS_PER_MINUTE');
  // Queries may borrow ten seconds of quota.
  expect(calls.length).toBeLessThanOrEqual(20);
});
