import { base, Faker } from '@faker-js/faker';
import { expect, it, vi } from 'vitest';
import { verifyChains } from '../../src/audit/verify.js';
import { resumeErasures } from '../../src/forget/erasure/resume.js';
import { MINUTE } from '../../src/platform/time.js';
import { fakeEmbedder } from '../support/fake-embedder.js';
import { temporaryFolder } from '../support/files.js';
import { embeddingServer } from '../support/loopback.js';
import { startServer } from '../support/process.js';
import { startService } from '../support/service.js';

const ROUNDS = Number(process.env.KILL_ROUNDS ?? 5);
const TEXT = 'I live in Lyon, write to me@example.org about the router';

async function expectNothingOf({ ledger, keys, graph, vector, cache }, space: string, vectorIds: string[]) {
  expect([
    await ledger.erasures.count(space),
    await ledger.spaces.get(space),
    await keys.get({ kind: 'space', id: space }),
  ]).toEqual([{ records: 0, values: 0, links: 0 }, null, null]);
  expect([await graph.count(space), await vector.count(space, vectorIds), await cache.count(space)]).toEqual([
    0, 0, 0,
  ]);
}

it(
  `${ROUNDS} rounds of kill -9 during writes and erasures lose nothing and leave nothing`,
  { timeout: 120_000 + ROUNDS * 10_000 },
  async () => {
    const random = new Faker({ locale: base, seed: 1 });
    const dataDir = temporaryFolder();
    const environment = { ...(await embeddingServer()).environment, MEMVEIL_DATA_DIR: dataDir };
    const users = new Map<string, { acknowledged: string[]; erasure?: 'asked' | 'accepted' }>();

    for (let round = 0; round < ROUNDS; round++) {
      const server = await startServer(environment);
      let repliesLeft = random.number.int({ min: 8, max: 50 });
      const lag = random.number.int(10);
      const countReply = () => --repliesLeft === 0 && setTimeout(() => server.child.kill('SIGKILL'), lag);
      const clients = [0, 1, 2, 3].map(async (client) => {
        for (let i = 0; ; i++) {
          const [userId, user] = [`${round}/${client}/${i}`, { acknowledged: [], erasure: undefined }];
          users.set(userId, user);
          for (let writes = 0; writes < 2; writes++, countReply())
            user.acknowledged.push((await server.remember(TEXT, { userId })).id);
          if ((client + i) % 3 === 0) continue;
          user.erasure = 'asked';
          await server.post('/erasures', { userId });
          user.erasure = 'accepted';
          countReply();
        }
      });
      // Each client ends by losing its connection, and for no other reason.
      for (const outcome of await Promise.allSettled(clients))
        expect(outcome).toMatchObject({ reason: { name: 'TypeError' } });
      await server.stop('SIGKILL');
    }

    // By now the leases of the last process are out.
    const embedder = fakeEmbedder('openai:text-embedding-3-small');
    const service = await startService({ dataDir, embedder, time: { now: Date.now() + MINUTE } });
    expect([(await resumeErasures(service.services)).pending, await service.catchUp()]).toEqual([0, null]);
    const { ledger, vector } = service.stores;
    for (const [userId, { acknowledged, erasure }] of users) {
      const space = await service.spaceOf(userId);
      expect(
        erasure === 'asked' || (space === null) === (erasure === 'accepted') || acknowledged.length === 0,
        userId,
      ).toBe(true);
      if (!space || acknowledged.length === 0) continue;
      const records = await ledger.records.get(space.id, acknowledged);
      expect(
        await vector.count(
          space.id,
          records.flatMap(({ vectorIds }) => vectorIds),
        ),
      ).toBe(acknowledged.length);
      expect((await service.recall('Where do I live?', { userId })).facts).toHaveLength(1);
      expect(await service.unmask('[EMAIL_1]', { userId })).toBe('me@example.org');
    }
    const erasures = await ledger.audit.list('default', { action: 'erasure.request', limit: 1e6 });
    expect(erasures.length).toBeGreaterThan(ROUNDS);
    for (const { space } of erasures)
      await expectNothingOf(service.stores, space, await ledger.erasures.vectorIds(space));
    expect(await verifyChains(service.services)).toMatchObject([{ fault: null }]);
    if (process.env.KILL_ROUNDS)
      console.log({
        users: users.size,
        erasures: erasures.length,
        cutShort: [...users.values()].filter(({ erasure }) => erasure === 'asked').length,
      });
  },
);

it('an erasure that dies at any one of its steps either never began, or finishes by itself with the same receipt', async () => {
  const dataDir = temporaryFolder();
  let service = await startService({ dataDir });
  const outcomes = [];
  for (let calls = 1, replied = false; !replied; calls++) {
    const userId = `user-${calls}`;
    await service.remember(TEXT, { userId });
    const space = (await service.spaceOf(userId)).id;
    service.crashAfter(calls);
    replied = (await service.call('POST', '/erasures', { userId })).status === 200;
    await service.close().catch(() => {});

    service = await startService({ dataDir });
    const isReadable = (await service.list('/memories', { userId })).length > 0;
    await resumeErasures(service.services);
    const erasure = await service.stores.ledger.erasures.ofSpace(space);
    expect(isReadable).toBe(erasure === null);
    outcomes.push(
      erasure
        ? (await service.ok('GET', `/erasures/${erasure.id}`)).receipt.stores
            .map(({ deleted }) => deleted)
            .join()
        : 'never began',
    );
    if (erasure)
      await expectNothingOf(service.stores, space, await service.stores.ledger.erasures.vectorIds(space));
  }
  expect([outcomes.length > 20, [...new Set(outcomes)]]).toEqual([true, ['never began', '2,1,1,1,0,0']]);
});

it('an erasure that races eight writers and the background jobs leaves no orphan in any store', async () => {
  const first = await startService();
  const second = await startService({ dataDir: first.dataDir, time: first.time });
  const puts = [first, second].map(({ stores }) => vi.spyOn(stores.vector, 'put'));

  for (let round = 0; round < 5; round++) {
    const userId = `user-${round}`;
    // A backlog for the outbox, and something due for the sweeper.
    first.embedder.down = true;
    for (let i = 0; i < 5; i++) await first.remember(TEXT, { userId, ttlSeconds: i % 2 ? 1 : undefined });
    first.embedder.down = false;
    first.pass(1000);
    const space = (await first.spaceOf(userId)).id;

    let erasing;
    let written = 0;
    const writers = Array.from({ length: 8 }, async (_, writer) => {
      const service = writer % 2 ? first : second;
      const write = () =>
        service.call('POST', '/memories', { userId, text: `I live in City${writer}, and the router blinks` });
      while ((await write()).status === 201) {
        await service.history('router', { userId });
        if (++written === 1 + 3 * round)
          erasing = Promise.all([
            first.post('/erasures', { userId, suppress: true }),
            second.catchUp(),
            second.sweep(),
          ]);
      }
    });
    await Promise.all(writers);
    const [{ id }] = await erasing;
    await resumeErasures(first.services);

    expect((await first.ok('GET', `/erasures/${id}`)).status).toBe('completed');
    const vectorIds = puts.flatMap(({ mock }) =>
      mock.calls.flatMap(([, points]) => points.map((point) => point.id)),
    );
    await expectNothingOf(first.stores, space, vectorIds);
  }
});
