import { expect, it } from 'vitest';
import { extractWithLlm } from '../../src/facts/llm-facts.js';
import { MINUTE } from '../../src/platform/time.js';
import { llmServer, loopbackServer } from '../support/loopback.js';
import { eventually } from '../support/process.js';
import { startService } from '../support/service.js';

const TEXT = 'I live in Lyon, and the cello takes up my evenings with Mr. Zorvan';
const saying = (...facts: unknown[]) => `Here you are:\n\`\`\`json\n${JSON.stringify({ facts })}\n\`\`\``;
const CELLO = { predicate: 'instrument', value: 'Cello' };

it('adds further facts from masked text, tied to their source, and takes nothing that the message does not hold', async () => {
  const llm = await llmServer(() =>
    saying(
      CELLO,
      { predicate: 'teacher', value: '[PERSON_2]' },
      { predicate: 'lives_in', value: 'evenings' },
      { predicate: 'invented', value: 'trumpet' },
      { predicate: 'another_token', value: '[PERSON_1]' },
      { predicate: 'half_token', value: 'PERSON_2' },
      { predicate: 'Not a predicate!', value: 'cello' },
      'nonsense',
    ),
  );
  const service = await startService({ environment: llm.environment });
  await service.mask('My name is Threlk');
  const { id } = await service.remember(TEXT);
  await service.post('/memories', {
    messages: [
      { role: 'assistant', content: 'The cello is a fine choice' },
      { role: 'user', content: 'Thanks!' },
    ],
  });
  expect(llm.heard).toEqual([]);

  await extractWithLlm(service.services);
  await extractWithLlm(service.services);
  expect(llm.heard).toEqual([TEXT.replace('Zorvan', '[PERSON_2]')]);
  const facts = await service.list('/facts', { reveal: true });
  expect(facts.map(({ predicate, value, sources }) => [predicate, value, sources[0].memoryId])).toEqual([
    ['lives_in', 'Lyon', id],
    ['instrument', 'cello', id],
    ['teacher', 'Zorvan', id],
  ]);
  await service.remove(`/memories/${id}`);
  expect(await service.list('/facts')).toEqual([]);
});

it('when the LLM fails, nothing else does, and it is asked again later', async () => {
  let status = 500;
  const { url } = await loopbackServer((_body, _request, response) => {
    response.statusCode = status;
    return { choices: [{ message: { content: saying(CELLO) } }] };
  });
  const service = await startService({ environment: { MEMVEIL_LLM_URL: url, MEMVEIL_LLM_MODEL: 'small' } });
  expect((await service.post('/memories', { text: TEXT })).pending).toEqual([]);
  await extractWithLlm(service.services);
  expect(await service.recall('Where do I live?')).toMatchObject({ degraded: [], facts: [{}] });

  status = 200;
  service.pass(MINUTE);
  await extractWithLlm(service.services);
  expect(await service.list('/facts')).toHaveLength(2);
});

it.each(['deleted', 'erased'])(
  'a message that is %s while the LLM hangs is gone at once, and leaves no fact',
  async (how) => {
    let release;
    const llm = await llmServer(() => new Promise((resolve) => (release = () => resolve(saying(CELLO)))));
    const service = await startService({ environment: llm.environment });
    const { id } = await service.remember(TEXT);
    const space = (await service.spaceOf()).id;
    const extracting = extractWithLlm(service.services);
    await eventually(() => expect(release).toBeDefined());

    await (how === 'deleted' ? service.remove(`/memories/${id}`) : service.post('/erasures', {}));
    release();
    await extracting;
    expect([
      (await service.stores.ledger.erasures.count(space)).records,
      await service.stores.graph.count(space),
    ]).toEqual([0, 0]);
  },
);

it("sends no setting that OpenAI's reasoning models refuse", async () => {
  const sent: string[][] = [];
  const { url } = await loopbackServer((body) => {
    sent.push(Object.keys(JSON.parse(body)));
    return { choices: [{ message: { content: saying(CELLO) } }] };
  });
  const service = await startService({
    environment: { MEMVEIL_LLM_URL: `${url}/v1`, MEMVEIL_LLM_MODEL: 'o' },
  });
  await service.remember(TEXT);
  await extractWithLlm(service.services);
  expect(sent).toEqual([['model', 'messages', 'max_completion_tokens', 'response_format']]);
});
