import { join } from 'node:path';
import Database from 'better-sqlite3';
import { compactVerify, createLocalJWKSet } from 'jose';
import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { filesIn } from '../support/files.js';
import { eventually } from '../support/process.js';
import { startService } from '../support/service.js';
import { isEmbedded } from '../support/stack.js';

async function withTwoUsers() {
  const service = await startService();
  for (const userId of ['anna', 'ben']) {
    await service.remember('Write to me at me@example.org about the router', { userId, sessionId: 'chat' });
    await service.state({ predicate: 'plan', value: 'Gold' }, { userId });
    await service.history('router', { userId });
  }
  return service;
}

const write = (service, rest = {}) =>
  service.call('POST', '/memories', { userId: 'anna', text: 'Something new to say', ...rest });

it.runIf(isEmbedded)("leaves the key's bytes in no file", async () => {
  const service = await withTwoUsers();
  const { wrapped } = await service.stores.keys.get({ kind: 'space', id: (await service.spaceOf()).id });
  const filesWithKey = () =>
    [...filesIn(service.dataDir)].filter(([, bytes]) => bytes.includes(wrapped)).map(([name]) => name);
  expect(filesWithKey()).not.toEqual([]);
  await service.post('/erasures', {});
  expect(filesWithKey()).toEqual([]);
});

it('empties every store, destroys the key, and signs what it counted', async () => {
  const service = await withTwoUsers();
  const { status, body: erasure } = await service.call('POST', '/erasures', {
    userId: 'anna',
    reference: 'DSR-1',
  });
  expect([status, erasure.status, erasure.receipt.keyDestroyed]).toEqual([200, 'completed', true]);
  expect(
    erasure.receipt.stores.map(({ store, deleted, remaining }) => `${store} ${deleted} ${remaining}`),
  ).toEqual(['ledger 2 0', 'vault 1 0', 'graph 1 0', 'vector 1 0', 'cache 1 0', 'teams 0 0']);
  expect(await service.ok('GET', `/erasures/${erasure.id}`)).toEqual(erasure);

  const { payload } = await compactVerify(
    erasure.receipt.jws,
    createLocalJWKSet(await service.as(null).ok('GET', '/.well-known/jwks.json')),
  );
  const { id, requestedAt, completedAt, receipt } = erasure;
  expect(JSON.parse(Buffer.from(payload).toString())).toEqual({
    version: 1,
    id,
    tenant: 'default',
    reference: 'DSR-1',
    requestedAt,
    completedAt,
    scope: 'user',
    users: 1,
    keyDestroyed: true,
    keyCheck: expect.stringContaining('asked for it and found none'),
    stores: receipt.stores.map((store) => ({
      ...store,
      check: expect.stringMatching(/^(Counted|Looked up) /),
    })),
  });

  expect([
    await service.history('router'),
    await service.list('/facts'),
    await service.unmask('[EMAIL_1]'),
  ]).toEqual([[], [], '[EMAIL_1]']);
  expect(await service.history('router', { userId: 'ben' })).toHaveLength(1);
});

it('a user who returns starts an empty memory, and the erased session stays closed for a day', async () => {
  const service = await withTwoUsers();
  const { id } = await service.spaceOf();
  await service.post('/erasures', {});
  expect((await write(service, { sessionId: 'chat' })).status).toBe(410);
  expect(await service.mask('me@example.org', { sessionId: 'chat' })).toBe('[EMAIL_900001]');
  expect(await service.spaceOf()).toBeNull();

  expect([
    (await write(service)).status,
    (await write(service, { userId: 'ben', sessionId: 'chat' })).status,
  ]).toEqual([201, 201]);
  expect((await service.spaceOf()).id).not.toBe(id);
  expect(await service.list('/memories')).toHaveLength(1);
  service.pass(DAY);
  expect((await write(service, { sessionId: 'chat' })).status).toBe(201);
});

it.each(['graph', 'vector', 'cache'])(
  'with the %s down it is pending, the user is unreadable, and it finishes later',
  async (store) => {
    const service = await withTwoUsers();
    service.down.add(store);
    const { status, body } = await service.call('POST', '/erasures', { userId: 'anna' });
    expect([status, body.status, body.receipt]).toEqual([202, 'pending', null]);
    expect((await service.post('/erasures', {})).id).toBe(body.id);
    expect([
      await service.list('/memories'),
      (await write(service)).status,
      await service.mask('x@example.org'),
    ]).toEqual([[], 409, '[EMAIL_900001]']);

    service.down.clear();
    expect((await service.sweep()).erasures).toEqual({ completed: 1, pending: 0 });
    const { receipt } = await service.ok('GET', `/erasures/${body.id}`);
    expect(receipt.stores.map(({ deleted }) => deleted)).toEqual([2, 1, 1, 1, 1, 0]);
  },
);

it('does not complete while a store only claims to have deleted', async () => {
  const service = await withTwoUsers();
  service.stores.vector.remove = async () => {};
  expect((await service.post('/erasures', {})).status).toBe('pending');
});

it.runIf(isEmbedded)(
  "does not complete while a reader keeps the key's bytes in the key store's log",
  async () => {
    const service = await withTwoUsers();
    const reader = new Database(join(service.dataDir, 'keys', 'keys.db'));
    reader.exec('begin').prepare('select * from keys').all();
    expect((await service.post('/erasures', {})).status).toBe('pending');
    reader.close();
    expect((await service.sweep()).erasures.completed).toBe(1);
  },
);

it('waits for a write that is on its way to an index, and leaves no orphan', async () => {
  const service = await withTwoUsers();
  const space = (await service.spaceOf()).id;
  let release;
  service.embedder.beforeAnswering = () => new Promise((resolve) => (release = resolve));
  const writing = write(service);
  await eventually(() => expect(release).toBeDefined());
  const vectorIds = await service.stores.ledger.erasures.vectorIds(space);
  const erasing = service.post('/erasures', {});
  await eventually(async () =>
    expect(await service.stores.keys.get({ kind: 'space', id: space })).toBeNull(),
  );

  release();
  await writing;
  expect((await erasing).receipt.stores).toContainEqual({
    store: 'vector',
    adapter: service.stores.vector.adapter,
    deleted: 2,
    remaining: 0,
    check: expect.any(String),
  });
  expect(await service.stores.vector.count(space, vectorIds)).toBe(0);
});

it('erasing an unknown user completes with nothing deleted', async () => {
  const { status, receipt } = await (await startService()).post('/erasures', {});
  expect([status, receipt.keyDestroyed, receipt.stores.map(({ deleted }) => deleted)]).toEqual([
    'completed',
    false,
    [0, 0, 0, 0, 0, 0],
  ]);
});

it('a repeated request does not erase what the user has said since', async () => {
  const service = await withTwoUsers();
  const erase = () => service.call('POST', '/erasures', { userId: 'anna' }, { 'idempotency-key': 'k' });
  const first = await erase();
  await write(service);
  expect((await erase()).body).toEqual(first.body);
  expect(await service.list('/memories')).toHaveLength(1);
});

it('suppression refuses writes until it is lifted', async () => {
  const service = await withTwoUsers();
  await service.post('/erasures', { suppress: true });
  service.pass(400 * DAY);
  await service.sweep();
  expect((await write(service)).body).toMatchObject({ status: 409, code: 'user_suppressed' });
  expect([await service.mask('x@example.org'), await service.spaceOf()]).toEqual(['[EMAIL_900001]', null]);
  await service.remove('/suppressions');
  expect((await write(service)).status).toBe(201);
});

it('a dry run shows what the receipt will count, and changes nothing', async () => {
  const service = await withTwoUsers();
  service.down.add('cache');
  const preview = await service.post('/erasures', { dryRun: true, suppress: true });
  expect([preview.status, preview.stores.map(({ count }) => count)]).toEqual([
    'preview',
    [2, 1, 1, 1, null, 0],
  ]);
  expect([(await write(service)).status, await service.stores.keys.journal.last()]).toEqual([201, 0]);
});

it("another tenant's erasure is not found", async () => {
  const service = await withTwoUsers();
  const { id } = await service.post('/erasures', {});
  expect(
    (await (await service.withKey({ tenant: 'acme', scopes: ['erase'] })).call('GET', `/erasures/${id}`))
      .status,
  ).toBe(404);
});

it('a key that is missing with no erasure on record is an error, and nothing is purged', async () => {
  const first = await withTwoUsers();
  const { id } = await first.spaceOf();
  await first.stores.keys.destroy({ kind: 'space', id });
  const service = await startService({ dataDir: first.dataDir });
  expect((await service.call('GET', '/memories?userId=anna')).body).toMatchObject({
    status: 500,
    code: 'unreadable',
  });
  await service.sweep();
  expect((await service.stores.ledger.erasures.count(id)).records).toBe(2);
});

it('closes a session that only ever masked', async () => {
  const service = await startService();
  await service.mask('me@example.org', { sessionId: 'chat' });
  await service.post('/erasures', {});
  const masked = await service.mask('me@example.org', { sessionId: 'chat' });
  await service.mask('other@example.org', { sessionId: 'next' });
  expect([await service.unmask(masked), (await write(service, { sessionId: 'chat' })).status]).toEqual([
    masked,
    410,
  ]);
});

it('replaying an older order does not undo a newer suppression', async () => {
  const service = await startService();
  await service.post('/erasures', { suppress: true });
  await service.remove('/suppressions');
  service.pass(30_000);
  await service.post('/erasures', { suppress: true });
  service.pass(40_000);
  await service.sweep();
  expect((await write(service)).status).toBe(409);
});

it('sends no more of a long write to the embedder once the user is being erased', async () => {
  const service = await withTwoUsers();
  const { id } = await service.spaceOf();
  service.embedder.heard.length = 0;
  let erasing;
  service.embedder.beforeAnswering = async () => {
    erasing ??= service.post('/erasures', {});
    await eventually(async () =>
      expect((await service.stores.ledger.spaces.get(id))?.fenced).not.toBe(false),
    );
  };
  await write(service, { text: 'many words '.repeat(9000) });
  expect([(await erasing).status, service.embedder.heard.length]).toEqual(['completed', 32]);
});
