/** With the real encoder and the trained heads. */
import { expect, it } from 'vitest';
import { loadHeads, QUERY_KINDS, readTrained, STATEMENT_KINDS } from '../../src/models/heads.js';
import { ENCODER, RERANKER_MODEL } from '../../src/models/hub/catalog.js';
import { COLUMNS, TRAITS } from '../../src/router/ranking/features.js';
import { needModel } from '../support/models.js';
import { startService } from '../support/service.js';

const SAID = [
  'The courier left the parcel with the neighbour',
  "I can't stand spicy food",
  'Can you rewrite this paragraph so that it is shorter?',
  'My invoice was charged twice',
  'The printer jams on every third page',
  'We replaced the router on Tuesday',
];

async function withEncoder(context, environment = {}) {
  needModel(context, ENCODER);
  const service = await startService({ realModels: true, environment });
  for (const text of SAID) await service.remember(text);
  return service;
}

it('the trained files belong to this encoder, these labels and these features', () => {
  expect(loadHeads()).toMatchObject({
    adapter: { embedder: `local:${ENCODER.name}` },
    query: { encoder: ENCODER.name, labels: QUERY_KINDS },
    statement: { encoder: ENCODER.name, labels: STATEMENT_KINDS },
  });
  expect(readTrained('ranker')).toMatchObject({
    features: COLUMNS.map(({ name }) => name),
    traits: Object.keys(TRAITS),
  });
});

it('finds across languages, serves requests for help, and returns nothing for what is not about the user', async (context) => {
  const service = await withEncoder(context);
  const first = async (query: string) => [query, (await service.recall(query)).memories[0]?.text];
  for (const [query, text] of [
    ['Où le livreur a-t-il laissé mon colis ?', SAID[0]],
    ['Какой счёт мне выставили дважды?', SAID[3]],
    ['Was war mit meinem Drucker los?', SAID[4]],
    ['¿Cuándo cambiamos el enrutador?', SAID[5]],
    ['find me a restaurant', SAID[1]],
  ])
    expect(await first(query)).toEqual([query, text]);

  for (const query of ['book me a table', 'подбери тариф', 'trouve-moi un hôtel'])
    expect([query, (await service.recall(query)).route.intent]).toEqual([query, 'factual_recall']);
  for (const query of [
    'Was ist die Hauptstadt von Peru?',
    'Quelle est la hauteur du mont Blanc ?',
    'Кто написал «Гамлета»?',
    '¿Cuántas lunas tiene Marte?',
    'How do volcanoes form?',
  ])
    for (const intent of ['auto', 'historical_context'])
      expect([query, intent, (await service.recall(query, { intent })).memories]).toEqual([
        query,
        intent,
        [],
      ]);
});

it('keeps a standing need in the profile in any language, until its message is deleted', async (context) => {
  const service = await withEncoder(context);
  expect((await service.recall('Hi')).context).toBe('');
  for (const [text, need] of [
    ['Je suis très allergique aux noix de cajou', 'noix de cajou'],
    ['Ich sitze im Rollstuhl und kann keine Treppen steigen', 'Rollstuhl'],
  ]) {
    const { id } = await service.remember(text);
    expect((await service.recall('Hi', { reveal: true })).context).toMatch(
      new RegExp(`Standing profile:\n[^]*${need}`),
    );
    await service.remove(`/memories/${id}`);
  }
  const unread = await service.withKey({ scopes: ['memory:write'], layers: ['messages'] });
  const { id } = await unread.remember('Je suis très allergique aux noix de cajou');
  expect(await service.recall('Hi')).toMatchObject({
    used: [id],
    context: expect.stringContaining(
      'Standing profile:\n- user: "Je suis très allergique aux noix de cajou"',
    ),
  });
  await service.remove(`/memories/${id}`);
  expect((await service.recall('Hi')).context).toBe('');

  await service.remember('I live in Lyon', { sessionId: 'a' });
  await service.remember('sorry, I meant Lille', { sessionId: 'a' });
  expect((await service.recall('Where do I live?', { topK: 1 })).context).toContain('Lille');
});

it('makes one vector for a write, one for a recall, and none for a greeting', async (context) => {
  const service = await withEncoder(context);
  const heard: string[] = [];
  const { encoder } = service.services;
  const embed = encoder.embed.bind(encoder);
  encoder.embed = (texts, purpose) => (heard.push(...texts), embed(texts, purpose));
  const readTokens = encoder.readTokens.bind(encoder);
  encoder.readTokens = (texts, how) => (how.asEmbedded && heard.push(...texts), readTokens(texts, how));
  await service.remember('Write to me@example.org about the boiler');
  await service.recall('What did I say about me@example.org?');
  await service.recall('Good morning!');
  expect(heard).toEqual(['Write to [EMAIL_1] about the boiler', 'What did I say about [EMAIL_1]?']);
});

it("the reranker's vote is a share of each score", async (context) => {
  needModel(context, RERANKER_MODEL);
  const service = await withEncoder(context, { MEMVEIL_RERANKER: RERANKER_MODEL.name });
  const [best, second] = (await service.recall('Who has my parcel?', { explain: true })).memories;
  expect([best.text, best.explain.reranker > 2 * second.explain.reranker]).toEqual([SAID[0], true]);
  expect(Object.values<number>(best.explain).reduce((sum, part) => sum + part)).toBeCloseTo(best.score);
});

it('keeps a need that a fact says only part of, and none that only a deleted fact said', async (context) => {
  const service = await withEncoder(context);
  const { facts } = await service.post('/memories', { text: "I'm allergic to peanuts" });
  await service.remember('My name is Anna and I use a wheelchair, so I need step-free access');
  await service.remove(`/facts/${facts[0].id}`);
  const messages = Array.from({ length: 40 }, (_, i) => ({
    role: 'user',
    content: `Message ${i}. Merci de me répondre en français.`,
  }));
  await service.post('/memories', { messages });
  const greeting = (await service.recall('Hi')).context;
  expect([
    /wheelchair/.test(greeting),
    /peanuts/.test(greeting),
    greeting.match(/français/g)?.length,
  ]).toEqual([true, false, 1]);
});
