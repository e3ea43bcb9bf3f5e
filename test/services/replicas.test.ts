import { expect, it } from 'vitest';
import { filesIn, temporaryFolder } from '../support/files.js';
import { eventually } from '../support/process.js';
import { installationOn, introduce, NOTHING, recalled, WHOLE } from './installation.js';
import { newStack } from './stacks.js';

/** Both make their first start at the same moment, on empty stores. */
async function twoReplicas(settings = {}) {
  const installation = await installationOn(await newStack('services'));
  const [a, b] = await Promise.all([installation.replica(settings), installation.replica(settings)]);
  return { ...installation, a, b };
}

it('a write on one is recalled on the other at once, and an erasure empties both, warm or not', async () => {
  const folder = temporaryFolder();
  const { a, b, replica } = await twoReplicas({ MEMVEIL_DATA_DIR: folder });
  await introduce(a);
  expect([await recalled(b), await recalled(a), await b.unmask('[EMAIL_1]')]).toEqual([
    WHOLE,
    WHOLE,
    'me@example.org',
  ]);

  await b.state({ predicate: 'plan', value: 'Platinum' });
  const { id, text } = await b.remember('The router lights blink, tell you@example.org');
  expect(await recalled(a)).toMatchObject({ facts: ['Platinum'], byVector: expect.arrayContaining([text]) });
  await b.remove(`/memories/${id}`);
  expect([(await recalled(a)).byVector, await a.unmask('[EMAIL_2]')]).toEqual([WHOLE.byVector, '[EMAIL_2]']);

  const { receipt } = await a.post('/erasures', {});
  expect(
    receipt.stores.map(({ adapter, deleted, remaining }) => `${adapter} ${deleted} ${remaining}`),
  ).toEqual(['postgres 3 0', 'postgres 2 0', 'neo4j 2 0', 'qdrant 1 0', 'redis 2 0', 'postgres 0 0']);
  for (const server of [b, await replica()])
    expect([await recalled(server), await server.unmask('[EMAIL_1]')]).toEqual([NOTHING, '[EMAIL_1]']);
  expect(filesIn(folder).size).toBe(0);
});

it('writes to one user from both get tokens of their own, one current fact, and an unbroken audit chain', async () => {
  const { a, b, run } = await twoReplicas();
  const addresses = Array.from({ length: 40 }, (_, i) => `person${i}@example.org`);
  const written = await Promise.all(
    addresses.map(async (address, i) => {
      const server = i % 2 ? a : b;
      await server.state({ predicate: 'plan', value: `Plan ${i}` });
      return (await server.remember(address)).text;
    }),
  );
  expect(await a.unmask(written.join(' '))).toBe(addresses.join(' '));
  expect((await recalled(b)).facts).toHaveLength(1);
  expect((await run(['audit', 'verify'])).code).toBe(0);
});

it('they share the backlog and the sweep, and do each piece once', async () => {
  const { replica, embedder } = await installationOn(await newStack('services'));
  const writer = await replica({
    MEMVEIL_EMBEDDER: 'none',
    MEMVEIL_EMBEDDER_URL: '',
    MEMVEIL_SWEEP_SECONDS: '0',
  });
  const brief: string[] = [];
  const lasting = Array.from({ length: 200 }, (_, i) => `Entry number ${i}`);
  await writer.post('/memories', { messages: lasting.map((content) => ({ role: 'user', content })) });
  for (let i = 0; i < 20; i++)
    brief.push(
      (await writer.remember('Gone soon', { userId: `user-${i}`, ttlSeconds: 1, retention: 'transient' })).id,
    );

  const settings = { MEMVEIL_SWEEP_SECONDS: '1' };
  embedder.dimensions = 384;
  const [a] = await Promise.all([replica(settings), replica(settings)]);
  await eventually(async () => {
    const { items } = await a.ok('GET', '/audit?action=purge');
    expect(items.flatMap(({ ids }) => ids).toSorted()).toEqual(brief.toSorted());
    expect((await a.ok('GET', '/readyz')).status).toBe('ready');
  });
  expect(embedder.heard.toSorted()).toEqual(lasting.toSorted());
});

it('of two first starts with no key set, one shows the root key, and it works on both', async () => {
  const { a, b } = await twoReplicas({ MEMVEIL_API_KEY: '' });
  const keys = [a, b].flatMap(({ output }) => /mv_[\w-]+/.exec(output.stdout) ?? []);
  expect(keys).toHaveLength(1);
  for (const server of [a, b]) await server.as(keys[0]).ok('GET', '/keys');
});
