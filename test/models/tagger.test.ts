import { expect, it } from 'vitest';
import { DEFAULT_TAGGER_MODEL } from '../../src/models/hub/catalog.js';
import { temporaryFolder } from '../support/files.js';
import { vault } from '../support/masking.js';
import { needModel } from '../support/models.js';
import { startService } from '../support/service.js';

const TEXT = 'The committee heard that Wojtaszek had resigned, and Brightwater Logistics was sold.';
const withTagger = (tagger: string, rest = {}) =>
  startService({
    realModels: true,
    environment: { MEMVEIL_EMBEDDER: 'none', MEMVEIL_TAGGER: tagger, ...rest },
  });

it('the model finds a name that the rules cannot be sure of', async (context) => {
  needModel(context, DEFAULT_TAGGER_MODEL);
  expect(await (await withTagger('none')).mask(TEXT)).toBe(TEXT);
  const service = await withTagger('auto');
  const reply = await service.post('/mask', { text: TEXT });
  expect([reply.text, reply.degraded]).toEqual([TEXT.replace('Wojtaszek', '[PERSON_1]'), undefined]);
  expect(await service.mask(reply.text)).toBe(reply.text);

  await service.models.close();
  expect((await service.call('POST', '/mask', { userId: 'anna', text: 'hello' })).status).toBe(503);
});

it('runs the model only on sentences that could hold a name which the space does not know', async () => {
  const asked: string[] = [];
  const tag = async (sentences) => {
    asked.push(...sentences.map((words) => words.join(' ')));
    return sentences.map((words) =>
      words.map((word) => ({ person: Number(word === 'Wojtaszek'), other: 0 })),
    );
  };
  const space = vault({ tagger: { multilingual: false, problem: () => null, tag } as never });
  await space.mask(
    'The router is down. Anna Keller called from Belgium. Позвонил Кеглер. It was for Wojtaszek, I think. Thanks!',
  );
  await space.mask('It was for Wojtaszek again.');
  expect(asked).toEqual(['It was for Wojtaszek , I think .']);
});

it('without the model, "auto" masks by the rules and says so everywhere', async () => {
  const service = await withTagger('auto', { MEMVEIL_MODEL_DIR: temporaryFolder() });
  expect(await service.post('/mask', { text: 'My name is Zorvan' })).toMatchObject({
    text: 'My name is [PERSON_1]',
    degraded: ['tagger'],
  });
  expect((await service.post('/memories', { text: 'A note' })).degraded).toEqual(['tagger']);
  expect((await service.ok('POST', '/detect', { texts: [''] })).degraded).toEqual(['tagger']);
  expect(await service.ok('GET', '/readyz')).toMatchObject({ status: 'degraded', degraded: ['tagger'] });
  expect(service.models.describe().join()).toMatch(/WARNING.*rules alone/);
});

it('without a model that was named, masking fails and nothing is stored', async () => {
  const service = await withTagger(DEFAULT_TAGGER_MODEL.name, { MEMVEIL_MODEL_DIR: temporaryFolder() });
  for (const path of ['/mask', '/memories'])
    expect((await service.call('POST', path, { userId: 'anna', text: 'A note' })).status).toBe(503);
  expect(await service.list('/memories')).toEqual([]);
});
