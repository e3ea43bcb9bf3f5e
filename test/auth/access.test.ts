import { expect, it } from 'vitest';
import { SCOPES } from '../../src/domain/access.js';
import { startService } from '../support/service.js';

it('revealing needs its own scope', async () => {
  const reader = await (await startService()).withKey({ scopes: ['memory:read'] });
  const replies = [
    await reader.call('POST', '/recall', { userId: 'anna', query: 'hi', reveal: true }),
    ...(await Promise.all(
      ['/memories', '/memories/x', '/facts'].map((url) =>
        reader.call('GET', `${url}?userId=anna&reveal=true`),
      ),
    )),
  ];
  expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
});

it('a user-bound key speaks for its user alone', async () => {
  const service = await startService();
  await service.remember('Something of his own', { userId: 'ben' });
  const bound = await service.withKey({ scopes: SCOPES, userId: 'anna' });
  await bound.ok('POST', '/memories', { text: 'Said with no user id' });
  expect(await service.list('/memories')).toHaveLength(1);
  expect((await bound.call('GET', '/memories?userId=ben')).status).toBe(403);
  expect((await bound.call('POST', '/erasures', { userId: 'ben' })).status).toBe(403);
  expect((await bound.ok('GET', '/audit')).items).toHaveLength(2);
  const { id } = await bound.ok('POST', '/erasures', {});
  expect((await bound.ok('GET', `/erasures/${id}`)).status).toBe('completed');
  const descendant = await bound.withKey({ scopes: ['memory:read'] });
  expect((await descendant.call('GET', '/memories?userId=ben')).status).toBe(403);
});

it('no id is a wildcard, and no two ids are one user', async () => {
  const service = await startService();
  const ids = [
    '*',
    '%',
    '_',
    "' or 1=1 --",
    '"',
    '__proto__',
    'anna',
    'Anna',
    'аnna',
    'anna ',
    'é',
    'e\u0301',
    'a\u0000b',
    '🙂/?&',
  ];
  await Promise.all(ids.map((userId, i) => service.remember(`The router of number ${i}`, { userId })));
  await service.post('/erasures', { userId: '*' });
  for (const [i, userId] of ids.entries()) {
    const own = i === 0 ? [] : [`The router of number ${i}`];
    expect(await service.history('router', { userId })).toEqual(own);
    const byHeader = await service.call('GET', '/memories', undefined, {
      'memveil-user': encodeURIComponent(userId),
    });
    expect(byHeader.body.items.map(({ text }) => text)).toEqual(own);
  }
});

it('tenants stay apart under parallel writes, and only the root key crosses them', async () => {
  const service = await startService();
  const tenants = await Promise.all(
    ['acme', 'globex'].map((tenant) => service.withKey({ scopes: SCOPES, tenant })),
  );
  const [acme, globex] = tenants;
  await Promise.all(
    Array.from({ length: 10 }, (_, i) => tenants[i % 2].state({ predicate: 'likes', value: `thing ${i}` })),
  );
  expect((await acme.list('/facts')).map(({ value }) => Number(value.at(-1)) % 2)).toEqual([0, 0, 0, 0, 0]);

  const erasure = await acme.post('/erasures', {});
  expect(await globex.list('/facts')).toHaveLength(5);
  expect((await globex.call('GET', `/erasures/${erasure.id}`)).status).toBe(404);
  expect((await acme.call('POST', '/keys', { agent: 'a', scopes: ['erase'], tenant: 'globex' })).status).toBe(
    403,
  );
  const [{ id }] = (await globex.ok('GET', '/keys')).items;
  expect((await acme.call('DELETE', `/keys/${id}`)).status).toBe(404);
  await service.ok('DELETE', `/keys/${id}`);
  expect((await globex.call('GET', '/predicates')).status).toBe(401);
});

it('limits the rate of each key by itself', async () => {
  const service = await startService({ environment: { MEMVEIL_RATE_LIMIT: '2' } });
  const other = await service.withKey({ scopes: ['memory:read'] });
  await service.ok('GET', '/predicates');
  const refused = await service.call('GET', '/predicates');
  expect([refused.status, refused.headers['retry-after'], refused.body.detail]).toEqual([
    429,
    '1',
    'A key may make 2 requests a second.',
  ]);
  await other.ok('GET', '/predicates');
  service.pass(500);
  await service.ok('GET', '/predicates');
});
