import { expect, it } from 'vitest';
import { startService } from '../support/service.js';

async function withTenant(users: number) {
  const service = await startService();
  const acme = await service.withKey({
    tenant: 'acme',
    scopes: ['memory:read', 'memory:write', 'erase', 'admin'],
  });
  for (let i = 0; i < users; i++) await acme.remember('I live in Lyon', { userId: `user-${i}` });
  await service.remember('I live in Lyon', { userId: 'user-0' });
  const eraseTenant = (rest = {}) => service.call('POST', '/erasures/tenant', { tenant: 'acme', ...rest });
  return { service, acme, eraseTenant };
}

it("hides all of a tenant's users at once, revokes its keys, and adds their receipts up", async () => {
  const { service, acme, eraseTenant } = await withTenant(30);
  expect((await eraseTenant({ dryRun: true })).body).toMatchObject({
    users: 30,
    stores: [60, 0, 30, 30, 0, 0].map((count) => ({ count })),
  });

  const { status, body } = await eraseTenant({ reference: 'END-1' });
  const newcomer = await service.withKey({ tenant: 'acme', scopes: ['memory:read'] });
  expect([status, (await acme.call('GET', '/predicates')).status]).toEqual([202, 401]);
  for (let i = 0; i < 30; i++) expect(await newcomer.list('/facts', { userId: `user-${i}` })).toEqual([]);

  await service.sweep();
  expect(await service.ok('GET', `/erasures/${body.id}`)).toMatchObject({
    scope: 'tenant',
    reference: 'END-1',
    receipt: {
      users: 30,
      keyDestroyed: true,
      stores: [60, 0, 30, 30, 0, 0].map((deleted) => ({ deleted, remaining: 0 })),
    },
  });
  expect([
    await service.stores.keys.list('space'),
    await service.list('/facts', { userId: 'user-0' }),
  ]).toMatchObject([{ length: 1 }, { length: 1 }]);
});

it('waits for a user who is under a hold, and erases the others', async () => {
  const { service, acme, eraseTenant } = await withTenant(3);
  const hold = await acme.post('/holds', { userId: 'user-1' });
  const { body } = await eraseTenant();
  expect([body.status, (await service.stores.keys.list('space')).length]).toEqual(['held', 2]);
  expect((await service.ok('GET', '/holds?tenant=acme')).items).toEqual([hold]);
  await service.ok('DELETE', `/holds/${hold.id}?tenant=acme`);
  await service.sweep();
  expect((await service.ok('GET', `/erasures/${body.id}`)).receipt.users).toBe(3);
});

it('is for the root key alone, and for a tenant that exists', async () => {
  const { acme, eraseTenant } = await withTenant(1);
  expect([
    (await acme.call('POST', '/erasures/tenant', { tenant: 'acme' })).status,
    (await eraseTenant({ tenant: 'acne' })).status,
  ]).toEqual([403, 404]);
});
