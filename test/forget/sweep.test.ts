import { expect, it } from 'vitest';
import { DAY, HOUR } from '../../src/platform/time.js';
import { startService } from '../support/service.js';

it('what has an explicit expiry is gone from every read at that instant, with its fact and its value', async () => {
  const service = await startService();
  const { id } = await service.remember('The courier is at courier@example.org', {
    sessionId: 's',
    ttlSeconds: 60,
  });
  await service.state({ predicate: 'courier', value: 'courier@example.org', sources: [id] });
  const reads = async () => [
    (await service.list('/memories')).length,
    (await service.list('/facts', { history: true })).length,
    (await service.history('courier')).length,
    (await service.recall('my courier', { intent: 'factual_recall' })).facts.length,
    (await service.recall('thanks', { sessionId: 's' })).session.length,
    Number((await service.call('GET', `/memories/${id}?userId=anna`)).status === 200),
    Number((await service.unmask('[EMAIL_1]')) !== '[EMAIL_1]'),
  ];
  service.pass(59_999);
  expect(await reads()).toEqual([1, 1, 1, 1, 1, 1, 1]);
  expect((await service.sweep()).removed).toMatchObject({ memories: 0, facts: 0, vectors: 0, values: 0 });
  service.pass(1);
  expect(await reads()).toEqual([0, 0, 0, 0, 0, 0, 0]);

  const space = (await service.spaceOf()).id;
  const vectorIds = await service.stores.ledger.erasures.vectorIds(space);
  expect((await service.sweep()).removed).toMatchObject({ memories: 1, facts: 1, vectors: 1, values: 1 });
  const { graph, vector, cache } = service.stores;
  expect([await graph.count(space), await vector.count(space, vectorIds), await cache.count(space)]).toEqual([
    0, 0, 0,
  ]);
});

it('a fact with another source outlives one that was asked to be forgotten', async () => {
  const service = await startService();
  const [brief, lasting] = [
    await service.remember('A brief word', { ttlSeconds: 1 }),
    await service.remember('A lasting word'),
  ];
  await service.state({ predicate: 'plan', value: 'Gold', sources: [brief.id, lasting.id] });
  service.pass(1000);
  expect(await service.list('/facts')).toMatchObject([{ sources: [{ memoryId: lasting.id }] }]);
  await service.sweep();
  expect(await service.stores.ledger.records.derivedFrom((await service.spaceOf()).id, [brief.id])).toEqual(
    [],
  );
  await service.remove(`/memories/${lasting.id}`);
  expect(await service.list('/facts')).toEqual([]);
});

it('counts retention from the write, so that imported history does not vanish on arrival', async () => {
  const service = await startService();
  await service.post('/memories', {
    messages: [{ role: 'user', content: 'Said long ago', at: '2015-01-01' }],
  });
  service.pass(89 * DAY);
  await service.sweep();
  expect(await service.list('/memories')).toHaveLength(1);
});

it('works through many batches and spaces in one sweep', async () => {
  const service = await startService();
  const messages = Array.from({ length: 250 }, (_, i) => ({ role: 'user', content: `Note number ${i}` }));
  for (const userId of ['anna', 'ben']) await service.post('/memories', { userId, messages, ttlSeconds: 1 });
  service.pass(1000);
  expect((await service.sweep()).removed).toMatchObject({ memories: 500, vectors: 500 });
});

it('purges once more, later, what a timed-out write put back', async () => {
  const service = await startService();
  const { vector } = service.stores;
  const put = vector.put.bind(vector);
  let writeAgain;
  vector.put = (space, points) => (writeAgain = () => put(space, points))();
  await service.remember('The router was restarted');
  const space = (await service.spaceOf()).id;
  const vectorIds = await service.stores.ledger.erasures.vectorIds(space);
  await service.post('/erasures', {});

  await writeAgain();
  expect(await vector.count(space, vectorIds)).toBe(1);
  service.pass(HOUR);
  await service.sweep();
  expect([
    await vector.count(space, vectorIds),
    await service.stores.ledger.erasures.vectorIds(space),
  ]).toEqual([0, []]);
});

it('a value goes with the last of its records, however each of them went', async () => {
  const service = await startService();
  const { id } = await service.remember('Write to me@example.org');
  await service.remember('Once more, me@example.org', { ttlSeconds: 1 });
  await service.remove(`/memories/${id}`);
  service.pass(1000);
  expect([await service.unmask('[EMAIL_1]'), (await service.sweep()).removed.values]).toEqual([
    '[EMAIL_1]',
    1,
  ]);
});

it('passes over a space that another sweeper has in hand, until its lease is out', async () => {
  const service = await startService();
  for (const userId of ['anna', 'ben']) await service.remember('A brief word', { userId, ttlSeconds: 1 });
  service.pass(1000);
  const { now } = service.time;
  await service.stores.ledger.leases.take(
    `sweep ${(await service.spaceOf()).id}`,
    'another',
    now,
    now + 1000,
  );
  expect((await service.sweep()).removed.memories).toBe(1);
  service.pass(1000);
  expect((await service.sweep()).removed.memories).toBe(1);
});
