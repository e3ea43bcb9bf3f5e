import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { wordsIn } from '../../src/language/words.js';
import { BERT_NER } from '../../src/models/hub/catalog.js';
import { folderOf } from '../../src/models/hub/pull.js';
import { temporaryFolder } from '../support/files.js';
import { vault } from '../support/masking.js';
import { MODEL_ENVIRONMENT, needModel } from '../support/models.js';
import { startService } from '../support/service.js';

const TEXT = 'The committee heard that Wojtaszek had resigned, and Brightwater Logistics was sold.';
const withTagger = (tagger: string, rest = {}) =>
  startService({
    realModels: true,
    environment: { MEMVEIL_EMBEDDER: 'none', MEMVEIL_TAGGER: tagger, ...rest },
  });

it('a name model that the operator chooses finds a name that the rules cannot be sure of', async (context) => {
  needModel(context, BERT_NER);
  expect(await (await withTagger('none')).mask(TEXT)).toBe(TEXT);
  const service = await withTagger(BERT_NER.name);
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

it('"auto" goes on with the earlier name model in a closed network that has no other', async (context) => {
  needModel(context, BERT_NER);
  const modelDir = temporaryFolder();
  const folder = folderOf(BERT_NER, { modelDir });
  mkdirSync(dirname(folder), { recursive: true });
  symlinkSync(folderOf(BERT_NER, { modelDir: MODEL_ENVIRONMENT.MEMVEIL_MODEL_DIR }), folder);
  const service = await withTagger('auto', { MEMVEIL_MODEL_DIR: modelDir });
  expect(await service.post('/mask', { text: TEXT })).toEqual({
    text: TEXT.replace('Wojtaszek', '[PERSON_1]'),
    spans: expect.anything(),
  });
});

/** A head that gives these words these probabilities of being a name. */
function scriptedHead(odds: Record<string, number>) {
  const asked: string[] = [];
  async function read(texts) {
    asked.push(...texts.map(({ text }) => text.trim()));
    return texts.map(({ text }) =>
      wordsIn(text).map(({ text: word, start, end }) => ({
        start,
        end,
        type: 'PERSON',
        personal: odds[word] ?? 0,
      })),
    );
  }
  return { asked, tagger: { problem: () => null, read } as never };
}

it('the head reads only what could hold a value that the space does not know', async () => {
  const { asked, tagger } = scriptedHead({ Wojtaszek: 1 });
  const space = vault({ tagger });
  for (const text of [
    'The router is down.',
    'Write to a@example.org',
    'It was for Wojtaszek',
    'Wojtaszek again',
  ])
    await space.mask(text);
  expect(asked).toEqual(['It was for Wojtaszek']);
});

it('only a sure detection spreads to other texts, and an unsure value keeps its token', async () => {
  const odds = { Threlk: 0.7 };
  const space = vault(scriptedHead(odds));
  const masked = async (text: string) => (await space.mask(text)).text;
  expect(await masked('ask Threlk, or threlk')).toBe('ask [PERSON_1], or threlk');
  expect(await masked('is threlk in')).toBe('is threlk in');
  odds.Threlk = 0.95;
  expect(await masked('ask Threlk')).toBe('ask [PERSON_1]');
  expect(await masked('is threlk in')).toBe('is [PERSON_1.1] in');
});

it('the head overrules a shape, but never a checksum', async () => {
  const space = vault(scriptedHead({}));
  expect((await space.mask('Acme stopped at 4155550132 after 4111111111111111')).text).toBe(
    'Acme stopped at 4155550132 after [CARD_1]',
  );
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
  const service = await withTagger(BERT_NER.name, { MEMVEIL_MODEL_DIR: temporaryFolder() });
  for (const path of ['/mask', '/memories'])
    expect((await service.call('POST', path, { userId: 'anna', text: 'A note' })).status).toBe(503);
  expect(await service.list('/memories')).toEqual([]);
});
