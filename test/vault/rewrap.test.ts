import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { rotateMasterKey } from '../../src/vault/keys/rewrap.js';
import { filesIn } from '../support/files.js';
import { startService } from '../support/service.js';

const USERS = Array.from({ length: 20 }, (_, i) => `user-${i}`);
const newKey = () => randomBytes(32).toString('base64');
const rotate = (service, progress = () => {}) =>
  rotateMasterKey(service.stores.keys, service.keyring, undefined, progress);

async function withUsers(environment = {}) {
  const service = await startService({ environment });
  for (const userId of USERS) await service.mask('me@example.org', { userId });
  return service;
}

async function expectAllReadable(service) {
  for (const userId of USERS) expect(await service.unmask('[EMAIL_1]', { userId })).toBe('me@example.org');
}

it('rewraps every key, leaves no old wrapping, and a running server follows with no restart', async () => {
  const { dataDir, stores } = await withUsers();
  const [server, command] = [await startService({ dataDir }), await startService({ dataDir })];
  const oldKey = readFileSync(join(dataDir, 'keys', 'master.key'), 'utf8');
  const [{ wrapped }] = await stores.keys.list('space');

  const { master, ...rest } = await rotate(command);
  expect(rest).toEqual({ rewrapped: 22, scrubbed: true, settingsUpdated: true });
  await expectAllReadable(server);
  await server.mask('x@example.org', { userId: 'newcomer' });
  expect(await stores.keys.masters.inUse()).toEqual([master]);
  expect(
    [...filesIn(dataDir).values()].some((bytes) => bytes.includes(wrapped) || bytes.includes(oldKey)),
  ).toBe(false);
  await expect(startService({ dataDir, environment: { MEMVEIL_MASTER_KEY: oldKey } })).rejects.toThrow(
    /not the one/,
  );
});

it('can be interrupted: everything still opens, and a second run finishes', async () => {
  const service = await withUsers();
  const interrupt = () => {
    throw new Error('interrupted');
  };
  await expect(rotate(service, interrupt)).rejects.toThrow('interrupted');
  const restarted = await startService({ dataDir: service.dataDir });
  await expectAllReadable(restarted);
  expect((await rotate(restarted)).rewrapped).toBe(6);
  await expectAllReadable(await startService({ dataDir: service.dataDir }));
});

it('does not write back a key that is erased while it is being rewrapped', async () => {
  const server = await withUsers();
  const command = await startService({ dataDir: server.dataDir });
  const { id } = await server.spaceOf(USERS[0]);
  const replace = command.stores.keys.replace.bind(command.stores.keys);
  command.stores.keys.replace = async (key, wrapping) => {
    if (key.id === id) await server.post('/erasures', { userId: USERS[0] });
    return replace(key, wrapping);
  };
  expect((await rotate(command)).rewrapped).toBe(21);
  expect(await server.stores.keys.get({ kind: 'space', id })).toBeNull();
});

it('a server that has only the old key refuses a new user rather than wrap their key under it', async () => {
  const [old, next] = [newKey(), newKey()];
  const server = await withUsers({ MEMVEIL_MASTER_KEY: old });
  const { dataDir } = server;
  await expect(rotate(server)).rejects.toThrow(/Set MEMVEIL_NEXT_MASTER_KEY/);
  const rotation = await rotate(
    await startService({ dataDir, environment: { MEMVEIL_MASTER_KEY: old, MEMVEIL_NEXT_MASTER_KEY: next } }),
  );

  expect((await server.call('POST', '/mask', { userId: 'newcomer', text: 'x' })).status).toBe(503);
  expect([rotation.settingsUpdated, await server.stores.keys.masters.inUse()]).toEqual([
    false,
    [rotation.master],
  ]);
  await expectAllReadable(await startService({ dataDir, environment: { MEMVEIL_MASTER_KEY: next } }));
});
