import { expect, it } from 'vitest';
import { startService } from '../support/service.js';

async function withTurns(...turns: object[]) {
  const service = await startService();
  for (const { sessionId, ...turn } of turns as { sessionId?: string }[])
    await service.post('/memories', { sessionId, messages: [{ role: 'user', ...turn }] });
  return service;
}

it('returns nothing when nothing is relevant', async () => {
  const service = await withTurns({ content: 'The router was restarted' }, { content: 'The kettle leaks' });
  expect(
    await service.recall('submarine periscope maintenance', { intent: 'historical_context' }),
  ).toMatchObject({ memories: [], context: '' });
  expect(await service.history('router')).toEqual(['The router was restarted']);
});

it('finds an answer by the question before it', async () => {
  const service = await withTurns(
    { sessionId: 'a', role: 'assistant', content: 'Which courier brought the parcel?' },
    { sessionId: 'b', content: 'The kettle leaks' },
    { sessionId: 'a', content: 'It was a green van' },
  );
  expect(await service.history('courier parcel')).toEqual([
    'Which courier brought the parcel?',
    'It was a green van',
  ]);
});

it('prefers the speaker whom the question names, the period that it names, and else the recent', async () => {
  const content = 'I fixed the router';
  const service = await withTurns(
    { name: 'Zorvan', content, at: '2026-01-10' },
    { name: 'Threlk', content, at: '2026-03-10' },
    { name: 'Threlk', content, at: '2026-05-10' },
  );
  const firstAt = async (query: string, rest = {}) =>
    (await service.recall(query, { intent: 'historical_context', ...rest })).memories[0].at.slice(0, 10);
  expect(await firstAt('router')).toBe('2026-05-10');
  expect(await firstAt('What did zorvan do to the router?')).toBe('2026-01-10');
  expect(await firstAt('the router in March')).toBe('2026-03-10');
  expect(await firstAt('the router yesterday', { now: '2026-01-11T09:00:00Z' })).toBe('2026-01-10');
  expect(await service.history('What did we discuss in March?')).toHaveLength(1);
  expect(await service.history('What did we discuss in February?')).toEqual([]);
  for (const query of ['Что мы делали в марте?', "Qu'avons-nous fait en mars ?"])
    expect(await service.history(query)).toHaveLength(1);
});

it('"now" never moves expiry', async () => {
  const service = await startService();
  await service.remember('The router was restarted', { ttlSeconds: 60 });
  expect(await service.history('router', { now: '2030-01-01' })).toHaveLength(1);
  service.pass(60_000);
  expect(await service.history('router', { now: '2020-01-01' })).toEqual([]);
});

it('finds a name by any part of it, also in what was written before it was learnt', async () => {
  const service = await startService({ embedder: null });
  await service.remember('the boiler was mended by zorblat in the end');
  await service.remember('Anna Keller sent the quote');
  await service.mask('my name is Zorblat');
  expect(await service.history('Zorblat')).toEqual(['the boiler was mended by [PERSON_2] in the end']);
  expect(await service.history('keller')).toEqual(['[PERSON_1] sent the quote']);
});

it('stems French', async () => {
  const service = await startService({ embedder: null });
  await service.remember('Le technicien a remplacé les câbles dans la cave');
  expect(await service.history('quand est-ce que vous avez dû remplacer le boîtier')).toHaveLength(1);
});

it("explains a score as its signals' shares, and cuts at a minimum", async () => {
  const service = await withTurns({ content: 'The router was restarted' });
  const [{ score, explain }] = (
    await service.recall('router antenna', { intent: 'historical_context', explain: true })
  ).memories;
  expect(Object.values<number>(explain).reduce((sum, part) => sum + part)).toBeCloseTo(score);
  expect([explain.keyword > 0, explain.vector > 0, explain.time]).toEqual([true, true, 0]);
  expect(await service.history('router antenna', { minScore: score + 0.01 })).toEqual([]);
  expect(await service.history('router restarted', { minScore: score + 0.01 })).toHaveLength(1);
});

it('does not return what expires while the query is being embedded', async () => {
  const service = await startService();
  await service.remember('The router was restarted', { ttlSeconds: 1 });
  service.embedder.beforeAnswering = async () => service.pass(1000);
  expect(await service.history('router')).toEqual([]);
});

it('finds a message by the month that it speaks of, in each language', async () => {
  const service = await startService();
  const messages = [
    { role: 'user', content: 'We moved last month', at: '2026-03-20' },
    { role: 'user', content: 'The kettle leaks', at: '2026-03-21' },
  ];
  await service.post('/memories', { messages });
  for (const query of [
    'What happened in February?',
    'De quoi a-t-on parlé en février ?',
    'Was war im Februar?',
    '¿Qué pasó en febrero?',
    'Что было в феврале?',
  ])
    expect([query, await service.history(query)]).toEqual([query, ['We moved last month']]);
});

it.each([
  ['Kuendigung', 'Die Kündigung ist raus'],
  ['soeur', 'Ma sœur arrive avec le chat'],
  ['Rechnung', 'Die Stromrechnung ist zu hoch'],
  ['Stromrechnung', 'Die Rechnungen sind zu hoch'],
  ['facturas', 'La factura de la luz es muy alta'],
])('"%s" finds "%s" by keywords alone', async (query, text) => {
  const service = await startService({ embedder: null });
  for (const said of [text, 'The kettle leaks']) await service.remember(said);
  expect(await service.history(query, { reveal: true })).toEqual([text]);
});
