/** With the real encoder and the trained head, beside a fake embedder. */
import { expect, it } from 'vitest';
import { ENCODER } from '../../src/models/hub/catalog.js';
import { DAY } from '../../src/platform/time.js';
import { fakeEmbedder } from '../support/fake-embedder.js';
import { fileWith } from '../support/files.js';
import { needModel } from '../support/models.js';
import { startService } from '../support/service.js';

const policyFile = (categories: object) => ({
  MEMVEIL_POLICY_FILE: fileWith(JSON.stringify({ all: { categories } })),
});

async function withRules(context, categories: object = {}) {
  needModel(context, ENCODER);
  const embedder = Object.assign(fakeEmbedder(), { remote: true });
  const service = await startService({ embedder, environment: policyFile(categories) });
  await service.services.encoder.start();
  return service;
}

const ILL = 'I was diagnosed with diabetes and take insulin every day';
const ALLERGIC = 'I am allergic to peanuts';
const PLAIN = 'The router keeps dropping the connection';
const messagesOf = (...texts: string[]) => ({
  messages: texts.map((content) => ({ role: 'user', content })),
});

it('labels what a message reveals, in five languages', async (context) => {
  const service = await withRules(context);
  const said = {
    [ILL]: ['health'],
    'Я мусульманин и держу пост в рамадан': ['religion'],
    "J'ai toujours voté à gauche et je milite au parti": ['politics'],
    'Ich bin seit Jahren in der Gewerkschaft und zahle meinen Beitrag an die IG Metall': ['union'],
    'Soy gay y vivo con mi novio': ['sexuality'],
    'My family is Kurdish, and so am I': ['ethnicity'],
    'What are the symptoms of flu?': undefined,
    [PLAIN]: undefined,
  };
  const { memories } = await service.post('/memories', messagesOf(...Object.keys(said)));
  expect(memories.map(({ categories }) => categories)).toEqual(Object.values(said));
});

it('shows them on facts, in the inventory and in the export, and deletes by them', async (context) => {
  const service = await withRules(context);
  await service.post('/memories', messagesOf(ALLERGIC, PLAIN));
  await service.state({ predicate: 'diagnosis', value: 'chronic asthma' });
  await service.state({ predicate: 'plan', value: 'Premium' });
  const labelled = (await service.export()).filter(({ categories }) => categories?.includes('health'));
  expect(labelled.map(({ text, value }) => text ?? value)).toEqual([ALLERGIC, 'peanuts', 'chronic asthma']);
  expect((await service.ok('GET', '/inventory?userId=anna')).categories).toEqual([
    { category: 'health', count: 3 },
  ]);

  expect(await service.post('/deletions', { category: 'health' })).toMatchObject({ memories: 1, facts: 2 });
  expect([await service.list('/memories'), await service.list('/facts')]).toMatchObject([
    [{ text: PLAIN }],
    [{ value: 'Premium' }],
  ]);
});

it('a policy can refuse them, and the rest of the call is stored', async (context) => {
  const service = await withRules(context, { all: 'refuse', union: 'keep' });
  expect(await service.post('/memories', messagesOf(ALLERGIC, PLAIN))).toMatchObject({
    memories: [{ text: PLAIN }],
    facts: [],
    skipped: [{ message: 0, type: 'special_category' }],
  });
  const facts = [{ predicate: 'allergic_to', value: 'eggs' }];
  expect((await service.call('POST', '/facts', { userId: 'anna', facts })).body).toMatchObject({
    status: 400,
    field: 'facts[0]',
  });
  expect(service.embedder.heard).toEqual([PLAIN]);
});

it('a policy can shorten their life, and that of their facts', async (context) => {
  const service = await withRules(context, { health: { days: 3 } });
  await service.post('/memories', messagesOf(ALLERGIC, PLAIN));
  await service.state({ predicate: 'allergic_to', value: 'eggs' });
  expect(await service.list('/facts')).toHaveLength(2);
  service.pass(3 * DAY);
  expect([await service.list('/memories'), await service.list('/facts')]).toMatchObject([
    [{ text: PLAIN }],
    [],
  ]);
});

it('a limit that is longer than the class gives does not end a fact with its message', async (context) => {
  const service = await withRules(context, { health: { days: 200 } });
  await service.remember(ALLERGIC);
  service.pass(199 * DAY);
  expect(await service.list('/facts')).toHaveLength(1);
  service.pass(DAY);
  expect(await service.list('/facts')).toEqual([]);
});

it('a policy can keep them from a remote embedder, and keywords still find them', async (context) => {
  const service = await withRules(context, { health: { remote: false } });
  expect((await service.post('/memories', messagesOf(ILL, PLAIN))).pending).toEqual([]);
  expect(await service.history('I have diabetes, when do I take my insulin?')).toEqual([ILL]);
  expect(service.embedder.heard).toEqual([PLAIN]);
});

it('with no encoder, a policy that restricts them refuses the write', async () => {
  const service = await startService({ environment: policyFile({ health: 'refuse' }) });
  const { status, body } = await service.call('POST', '/memories', { userId: 'anna', text: ILL });
  expect([status, body.detail]).toEqual([503, expect.stringContaining('special categories')]);
  expect(await service.list('/memories')).toEqual([]);
});
