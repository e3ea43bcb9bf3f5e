import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { startService } from '../support/service.js';

async function withSourcedFact() {
  const service = await startService();
  const memory = await service.remember('Invoices go to billing@example.org from now on');
  await service.state({ predicate: 'invoice_email', value: 'billing@example.org', sources: [memory.id] });
  const space = (await service.spaceOf()).id;
  const [{ vectorIds }] = await service.stores.ledger.records.get(space, [memory.id]);
  await service.history('invoices');

  const { ledger, graph, vector, cache } = service.stores;
  const held = async () => ({
    records: (await ledger.erasures.count(space)).records,
    values: (await ledger.values.changedSince(space, 0)).filter(({ value }) => value).length,
    edges: await graph.count(space),
    vectors: await vector.count(space, vectorIds),
    cached: await cache.count(space),
  });
  return { service, memory, held };
}

async function expectNothingReadable(service, id: string) {
  expect([
    await service.list('/memories'),
    await service.list('/facts', { history: true }),
    await service.history('invoices'),
  ]).toEqual([[], [], []]);
  expect((await service.call('GET', `/memories/${id}?userId=anna`)).status).toBe(404);
  expect(await service.unmask('[EMAIL_1]')).toBe('[EMAIL_1]');
}

const NOTHING = { records: 0, values: 0, edges: 0, vectors: 0, cached: 0 };

it('a deletion cascades through graph, vector, cache, vault and ledger before it returns', async () => {
  const { service, memory, held } = await withSourcedFact();
  expect(await held()).toEqual({ records: 2, values: 1, edges: 1, vectors: 1, cached: 1 });
  await service.remove(`/memories/${memory.id}`);
  expect(await held()).toEqual(NOTHING);
  await expectNothingReadable(service, memory.id);
  expect((await service.call('DELETE', `/memories/${memory.id}?userId=anna`)).status).toBe(404);
});

it('with an index down, a deletion holds at once and the sweeper finishes it', async () => {
  const { service, memory, held } = await withSourcedFact();
  service.down.add('vector');
  await service.remove(`/memories/${memory.id}`);
  expect((await service.sweep()).failed).toBe(1);
  service.down.clear();
  await expectNothingReadable(service, memory.id);
  await service.sweep();
  expect(await held()).toEqual(NOTHING);
});

it('a fact or a value that something else supports stays, without the deleted source', async () => {
  const { service, memory } = await withSourcedFact();
  const second = await service.remember('Yes, billing@example.org');
  await service.state({ predicate: 'invoice_email', value: 'billing@example.org', sources: [second.id] });
  await service.remove(`/memories/${memory.id}`);
  expect(await service.list('/facts', { reveal: true })).toMatchObject([
    { value: 'billing@example.org', sources: [{ memoryId: second.id }] },
  ]);
});

it('a source that has aged out can still be deleted, and takes its fact', async () => {
  const { service, memory, held } = await withSourcedFact();
  service.pass(90 * DAY);
  expect((await service.sweep()).removed).toMatchObject({ memories: 1, facts: 0, vectors: 1, values: 0 });
  expect(await service.list('/facts', { reveal: true })).toMatchObject([{ value: 'billing@example.org' }]);
  await service.remove(`/memories/${memory.id}`);
  expect(await held()).toEqual(NOTHING);
});

it("another user's record, or a record of the other kind, is not found", async () => {
  const { service, memory } = await withSourcedFact();
  await service.remember('Something of his own', { userId: 'ben' });
  for (const url of [`/memories/${memory.id}?userId=ben`, `/facts/${memory.id}?userId=anna`]) {
    expect((await service.call('DELETE', url)).status).toBe(404);
  }
  expect(await service.list('/memories')).toHaveLength(1);
});
