import { expect, it } from 'vitest';
import { extractWithLlm } from '../../src/facts/llm-facts.js';
import { DAY } from '../../src/platform/time.js';
import { DESK, times, turnsOf } from '../support/layers.js';
import { llmServer } from '../support/loopback.js';
import { holdNext, startService } from '../support/service.js';

const valuesOf = async (service, query = {}) =>
  (await service.list('/facts', { reveal: true, ...query })).map(({ value }) => value).toSorted();

it('keeps the id, the time and the labels, and forgets the old text, its vectors, its values and its facts', async () => {
  const service = await startService();
  const before = await service.remember('I live in Lyon. My email is old@example.org', {
    sessionId: 'chat',
    tags: ['move'],
  });
  await service.history('Lyon');
  const space = (await service.spaceOf()).id;
  const [{ vectorIds }] = await service.stores.ledger.records.get(space, [before.id]);
  service.pass(DAY);

  const corrected = await service.correct(before.id, 'I live in Lille. My email is new@example.org');
  expect(corrected).toMatchObject({ ...before, text: 'I live in Lille. My email is [EMAIL_2]', pending: [] });
  expect(await valuesOf(service, { history: true })).toEqual(['Lille', 'new@example.org']);
  expect([
    await service.history('Lille', { filter: { tags: ['move'] } }),
    await service.history('Lyon'),
  ]).toEqual([[corrected.text], []]);
  expect(JSON.stringify([await service.export(), await service.list('/sessions/chat')])).not.toMatch(
    /Lyon|old@/,
  );
  expect([
    await service.stores.vector.count(space, vectorIds),
    await service.stores.graph.count(space),
    (await service.search('old@example.org')).items,
  ]).toEqual([0, 2, []]);

  // The sweeper replays the journal, and purges the indexes once more.
  service.pass(DAY);
  await service.sweep();
  expect(await service.history('Lille')).toEqual([corrected.text]);
  expect((await service.list('/audit', { action: 'memory.correct' }))[0].ids).toContain(before.id);
});

it('keeps a fact that the new text or another message states too, in its place in time', async () => {
  const service = await startService();
  const first = await service.remember('I live in Lyon. I am allergic to peanuts. I work at Michelin');
  await service.remember('I work at Michelin');
  service.pass(DAY);
  await service.remember('I live in Nice');
  await service.correct(first.id, 'I live in Lille. I am allergic to peanuts');
  expect([await valuesOf(service), await valuesOf(service, { history: true })]).toEqual([
    ['Michelin', 'Nice', 'peanuts'],
    ['Lille', 'Michelin', 'Nice', 'peanuts'],
  ]);
});

it('leaves no quotation in a summary, and does not let a resent transcript undo it', async () => {
  const service = await startService();
  const messages = turnsOf(times(14, (i) => `Parcel ${i} of the marmalade order is late`)).map((turn, i) => ({
    ...turn,
    sourceId: `m${i}`,
  }));
  const { memories } = await service.post('/memories', { sessionId: 'chat', messages });
  for (const { id } of memories.slice(0, 4)) await service.correct(id, 'It came on time');
  await service.post('/memories', { sessionId: 'chat', messages });
  expect(JSON.stringify(await service.export())).not.toMatch(/Parcel [0-3] /);
  expect(await service.list('/memories')).toHaveLength(14);
});

it('under a hold, keeps the old text for the case, and gives its receipt once that is purged', async () => {
  const service = await startService();
  const { id } = await service.remember('I live in Lyon');
  const hold = await service.post('/holds', {});
  const { requestId } = await service.correct(id, 'I live in Lille', { reference: 'DSR-3' });
  const kept = async () =>
    (await service.export())
      .filter(({ type }) => type === 'memory')
      .map(({ text, state }) => `${state}: ${text}`);
  expect([
    await kept(),
    await service.history('Lyon'),
    (await service.ok('GET', `/requests/${requestId}`)).status,
  ]).toEqual([['live: I live in Lille', 'deleted: I live in Lyon'], [], 'held']);
  await service.ok('DELETE', `/holds/${hold.id}`);
  expect([await kept(), await service.ok('GET', `/requests/${requestId}`)]).toMatchObject([
    ['live: I live in Lille'],
    { kind: 'correction', reference: 'DSR-3', receipt: { counts: { memories: 1, facts: 1 } } },
  ]);
});

it("signs no receipt while the old text's vector is still being written", async () => {
  const service = await startService();
  const { reached, release } = holdNext(service, 'vector.put');
  const writing = service.remember('I live in Lyon');
  await reached;
  const [{ id }] = await service.list('/memories');
  const { requestId } = await service.correct(id, 'I live in Lille', { reference: 'DSR-3' });
  const statusOf = async () => (await service.ok('GET', `/requests/${requestId}`)).status;
  expect(await statusOf()).toBe('pending');
  release();
  await writing;
  await service.sweep();
  const [{ ledger, vector }, { id: space }] = [service.stores, await service.spaceOf()];
  expect([await statusOf(), await vector.count(space, await ledger.erasures.vectorIds(space))]).toEqual([
    'completed',
    1,
  ]);
});

it('drops what an LLM was still reading from the old text', async () => {
  let correct: () => Promise<unknown>;
  const llm = await llmServer(async (input) => {
    if (input.includes('oboe')) await correct();
    return JSON.stringify({ facts: [{ predicate: 'plays', value: 'oboe' }] });
  });
  const service = await startService({ environment: llm.environment });
  const { id } = await service.remember('These days the oboe takes up all my evenings');
  correct = () => service.correct(id, 'These days the harp takes up all my evenings');
  await extractWithLlm(service.services);
  expect([await valuesOf(service), llm.heard.length]).toEqual([[], 2]);
});

it("corrects a team's memory, changes nothing for the same text, and refuses what it cannot do", async () => {
  const service = await startService();
  const [own, shared] = [
    await service.remember('Call me@example.org'),
    await service.remember('The printer is in room 4', DESK),
  ];
  expect((await service.correct(shared.id, 'The printer is in room 5', DESK)).text).toBe(
    'The printer is in room 5',
  );
  for (const text of ['Call me@example.org', own.text]) await service.correct(own.id, text);
  expect(await service.list('/audit', { action: 'memory.correct' })).toEqual([]);

  const statusOf = async (client, body: object) =>
    (await client.call('PATCH', `/memories/${own.id}`, { userId: 'anna', text: 'New', ...body })).status;
  expect([
    await statusOf(service, { userId: 'ben' }),
    await statusOf(service, { text: ' ' }),
    await statusOf(await service.withKey({ scopes: ['memory:write'], layers: ['tasks'] }), {}),
  ]).toEqual([404, 400, 403]);
});
