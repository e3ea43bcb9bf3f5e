/** One of each thing that a restore must not undo. */
import { expect } from 'vitest';
import { verifyChains } from '../../src/audit/verify.js';

const TEXT = 'I live in Lyon, write to me@example.org';

export async function populate(service) {
  const acme = await service.withKey({ tenant: 'acme', scopes: ['memory:write'] });
  await acme.remember(TEXT);
  const ids: Record<string, string> = {};
  for (const userId of ['kept', 'erased', 'returned', 'deleted', 'value', 'held', 'freed'])
    ids[userId] = (await service.remember(TEXT, { userId })).id;
  return {
    ids,
    key: await service.ok('POST', '/keys', { agent: 'old', scopes: ['memory:read'] }),
    hold: await service.post('/holds', { userId: 'freed' }),
    erasure: undefined,
  };
}

export async function forgetThings(service, things) {
  things.erasure = await service.post('/erasures', { userId: 'erased', reference: 'DSR-1', suppress: true });
  await service.remove(`/memories/${things.ids.deleted}`, { userId: 'deleted' });
  await service.post('/deletions', { userId: 'value', value: 'me@example.org' });
  await service.ok('DELETE', `/keys/${things.key.id}`);
  await service.ok('DELETE', `/holds/${things.hold.id}`);
  await service.ok('POST', '/erasures/tenant', { tenant: 'acme' });
  // Holds that come afterwards must not keep what had already gone.
  await service.post('/erasures', { userId: 'returned' });
  await service.remember('A fresh start', { userId: 'returned' });
  for (const userId of ['held', 'deleted', 'returned'])
    await service.post('/holds', { userId, reference: userId });
  await service.post('/erasures', { userId: 'held' });
}

export async function expectStillForgotten(service, things) {
  await service.catchUp();
  const exported = async (userId: string) =>
    (await service.export({ userId })).filter(({ type }) => ['memory', 'fact', 'value'].includes(type))
      .length;
  const counts = {};
  for (const userId of Object.keys(things.ids))
    counts[userId] = [(await service.history('Lyon', { userId })).length, await exported(userId)];
  expect(counts).toEqual({
    kept: [1, 3],
    freed: [1, 3],
    held: [0, 3],
    erased: [0, 0],
    returned: [0, 0],
    deleted: [0, 0],
    value: [0, 0],
  });
  expect(await service.recall('Where do I live?', { userId: 'kept' })).toMatchObject({
    facts: [{ value: 'Lyon' }],
    degraded: [],
  });

  expect((await service.ok('GET', '/holds')).items.map(({ reference }) => reference).toSorted()).toEqual([
    'deleted',
    'held',
    'returned',
  ]);
  expect(await service.ok('GET', `/erasures/${things.erasure.id}`)).toMatchObject({
    status: 'completed',
    reference: 'DSR-1',
  });
  expect([
    (await service.as(things.key.key).call('GET', '/predicates')).status,
    (await service.call('POST', '/memories', { userId: 'erased', text: 'Back again' })).body.code,
    await service.stores.ledger.spaces.anyIn('acme'),
  ]).toEqual([401, 'user_suppressed', false]);
  await service.remember('Once more', { userId: 'returned' });
  expect([(await service.spaceOf('returned')).held, await verifyChains(service.services)]).toMatchObject([
    true,
    [{ fault: null }, { fault: null }],
  ]);
}
