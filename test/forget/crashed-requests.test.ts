import { expect, it } from 'vitest';
import { MINUTE } from '../../src/platform/time.js';
import { temporaryFolder } from '../support/files.js';
import { times } from '../support/layers.js';
import { eventually, startServer } from '../support/process.js';
import { START, startService } from '../support/service.js';
import { isEmbedded } from '../support/stack.js';

/** A restart takes longer on the services, so there only every few steps are tried. */
const STRIDE = isEmbedded ? 1 : 7;

/** Sends a request that dies at its first call to a store, then one that dies at its second, and so on. */
async function outcomesOf(
  prepare: (service, name: string) => Promise<[method: string, url: string, body: object]>,
  describe: (service, name: string) => Promise<string>,
) {
  const [dataDir, time] = [temporaryFolder(), { now: START }];
  let service = await startService({ dataDir, time });
  const outcomes = [];
  for (let calls = 1, replied = false; !replied; calls += STRIDE) {
    const request = await prepare(service, `u${calls}`);
    service.crashAfter(calls);
    replied = (await service.call(...request)).status === 200;
    await service.close().catch(() => {});

    time.now += MINUTE;
    service = await startService({ dataDir, time });
    await service.sweep();
    await service.catchUp();
    outcomes.push(await describe(service, `u${calls}`));
  }
  return [...new Set(outcomes)];
}

const keptOf = async (service, userId: string) =>
  (await service.export({ userId }))
    .flatMap(({ type, text, value }) => (['memory', 'fact', 'value'].includes(type) ? (text ?? value) : []))
    .join(' / ');

it('a deletion everywhere that dies at any step either never began, or finishes by itself with the same receipt', async () => {
  const outcomes = await outcomesOf(
    async (service, name) => {
      for (const userId of [name, `${name}b`])
        await service.remember(`My email is ${name}@example.org`, { userId });
      return ['POST', '/deletions', { value: `${name}@example.org`, everywhere: true, reference: name }];
    },
    async (service, name) => {
      const [request] = (await service.ok('GET', `/requests?reference=${name}`)).items;
      const counts = request && (await service.ok('GET', `/deletions/${request.id}`)).receipt.counts;
      return `${(await service.search(`${name}@example.org`)).items.length} holders, ${JSON.stringify(counts)}`;
    },
  );
  expect(outcomes).toEqual([
    '2 holders, undefined',
    '0 holders, {"memories":2,"facts":2,"others":0,"vectors":2,"values":2,"spaces":2}',
  ]);
});

it('a merge that dies at any step has copied everything and erased the guest, or done neither', async () => {
  const outcomes = await outcomesOf(
    async (service, name) => {
      await service.remember('I live in Lyon', { userId: `guest ${name}` });
      await service.remember('Prefers mornings', { userId: `guest ${name}`, team: 'desk' });
      return ['POST', '/people/merge', { from: `guest ${name}`, into: name }];
    },
    async (service, name) =>
      `${await keptOf(service, `guest ${name}`)} > ${await keptOf(service, name)} ${(await service.recall('Where do I live?', { userId: name })).facts.length}`,
  );
  const all = 'I live in Lyon / Lyon / Prefers mornings';
  expect(outcomes).toEqual([`${all} >  0`, ` > ${all} 1`]);
});

it('a correction that dies at any step leaves the old text or the new, and never both', async () => {
  const outcomes = await outcomesOf(
    async (service, userId) => {
      const { id } = await service.remember('I live in Lyon, write to old@example.org', { userId });
      return ['PATCH', `/memories/${id}`, { userId, text: 'I live in Lille' }];
    },
    async (service, userId) => {
      const { id } = await service.spaceOf(userId);
      const { records } = await service.stores.ledger.erasures.count(id);
      const vectors = await service.stores.vector.count(
        id,
        await service.stores.ledger.erasures.vectorIds(id),
      );
      return `${await keptOf(service, userId)}: ${records} records, ${vectors} vector`;
    },
  );
  expect(outcomes).toEqual([
    'I live in Lyon, write to old@example.org / Lyon / old@example.org: 2 records, 1 vector',
    'I live in Lille / Lille: 2 records, 1 vector',
  ]);
});

it.each([{ value: 'me@example.org' }, { after: '2026-01-01' }])(
  'a server that gets kill -9 while it deletes %j everywhere finishes after its restart',
  async (selector) => {
    const environment = { MEMVEIL_DATA_DIR: temporaryFolder() };
    const first = await startServer(environment);
    for (const userId of times(60, (i) => `user-${i}`))
      await first.remember('Write to me@example.org', { userId });
    const deleting = first
      .call('POST', '/deletions', { ...selector, everywhere: true })
      .catch(() => 'killed');
    await eventually(async () =>
      expect((await first.ok('GET', '/audit?action=purge')).items).not.toEqual([]),
    );
    await first.stop('SIGKILL');
    expect(await deleting).toBe('killed');

    const second = await startServer(environment);
    const [{ id }] = (await second.ok('GET', '/requests')).items;
    await eventually(async () =>
      expect((await second.ok('GET', `/deletions/${id}`)).receipt?.counts).toMatchObject({
        memories: 60,
        spaces: 60,
      }),
    );
    expect((await second.search('me@example.org')).items).toEqual([]);
  },
);
