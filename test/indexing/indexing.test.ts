import { expect, it, vi } from 'vitest';
import { INDEXES } from '../../src/domain/records.js';
import { reindex } from '../../src/indexing/reindex.js';
import { TextRefused } from '../../src/models/embedder.js';
import { fakeEmbedder } from '../support/fake-embedder.js';
import { eventually } from '../support/process.js';
import { startService } from '../support/service.js';

const QUERY = { intent: 'historical_context' };

it.each(['embedder', 'vector'])(
  'with the %s down, a write is pending, recall says so, and both catch up',
  async (part) => {
    const service = await startService();
    if (part === 'embedder') service.embedder.down = true;
    service.down.add(part);
    expect((await service.post('/memories', { text: 'The router was restarted' })).pending).toEqual([
      'vector',
    ]);
    await service.catchUp();
    const during = await service.recall('router', QUERY);
    expect(during).toMatchObject({
      degraded: ['vector'],
      route: { searched: ['keyword'] },
      memories: [{ text: 'The router was restarted' }],
    });
    expect(during.context).toContain('unreachable');
    expect((await service.ok('GET', '/readyz')).degraded).toEqual(['vector']);

    service.embedder.down = false;
    service.down.clear();
    expect((await service.recall('router', QUERY)).degraded).toEqual(['vector']);
    await service.catchUp();
    expect(await service.recall('router', QUERY)).toMatchObject({
      degraded: [],
      route: { searched: ['vector', 'keyword'] },
    });
    expect((await service.ok('GET', '/readyz')).status).toBe('ready');
  },
);

it('a graph that is behind never makes a superseded fact look current', async () => {
  const service = await startService();
  await service.state({ predicate: 'plan', value: 'Basic' });
  service.pass(1);
  service.down.add('graph');
  expect((await service.post('/facts', { facts: [{ predicate: 'plan', value: 'Gold' }] })).pending).toEqual([
    'graph',
  ]);
  expect((await service.recall('Which plan am I on?')).degraded).toEqual(['graph']);
  service.down.clear();
  expect(await service.recall('Which plan am I on?')).toMatchObject({ facts: [], degraded: ['graph'] });
  await service.catchUp();
  expect(await service.recall('Which plan am I on?')).toMatchObject({
    facts: [{ value: 'Gold' }],
    degraded: [],
  });
});

it('with the cache down, recall is still right; with the ledger down, it is a 503', async () => {
  const service = await startService();
  await service.remember('The router was restarted');
  service.down.add('cache');
  expect(await service.recall('router', QUERY)).toMatchObject({
    degraded: ['cache'],
    memories: [{}],
    route: { searched: ['vector', 'keyword'] },
  });
  service.down.add('ledger');
  expect((await service.call('POST', '/recall', { userId: 'anna', query: 'router', ...QUERY })).status).toBe(
    503,
  );
  expect((await service.call('GET', '/readyz')).status).toBe(503);
});

it('what was written with no embedder is embedded once there is one', async () => {
  const without = await startService({ embedder: null });
  expect((await without.post('/memories', { text: 'The router was restarted' })).pending).toEqual([]);
  expect(await without.recall('router', QUERY)).toMatchObject({
    degraded: [],
    route: { searched: ['keyword'] },
  });
  await without.close();
  const service = await startService({ dataDir: without.dataDir });
  await service.catchUp();
  expect(service.embedder.heard).toEqual(['The router was restarted']);
});

it('splits a long message into passages that cover it, so that its end is found', async () => {
  const service = await startService();
  const words = Array.from({ length: 1500 }, (_, i) => `word${i}`);
  await service.remember(words.join(' '));
  expect(Math.max(...service.embedder.heard.map(({ length }) => length))).toBeLessThan(700);
  expect(new Set(service.embedder.heard.join(' ').split(' '))).toEqual(new Set(words));
  expect(await service.history('word1499')).toHaveLength(1);
});

it('another embedder stops the start until the vectors are rebuilt, which goes on after a break', async () => {
  const first = await startService();
  const { dataDir } = first;
  await first.remember('The router was restarted');
  await first.state({ predicate: 'plan', value: 'Gold' });
  await first.remember('The modem was replaced', { userId: 'ben' });
  await first.close();
  const embedder = fakeEmbedder('another');
  await expect(startService({ dataDir, embedder })).rejects.toThrow(
    /made by fake .* now another.*memveil reindex/,
  );

  const rebuilding = await startService({ dataDir, embedder, rebuild: true });
  embedder.beforeAnswering = async () => void (embedder.down = true);
  expect(await reindex(rebuilding.services, INDEXES, () => {})).toEqual({
    indexed: 2,
    remaining: 1,
    problem: 'The fake embedder is down.',
  });
  Object.assign(embedder, { down: false, beforeAnswering: async () => {} });
  expect(await reindex(rebuilding.services, INDEXES, () => {})).toMatchObject({
    remaining: 0,
    problem: null,
  });
  expect(embedder.heard).toHaveLength(2);
  const service = await startService({ dataDir, embedder });
  expect((await service.recall('Which plan am I on?')).facts).toHaveLength(1);
  expect(await service.recall('router', QUERY)).toMatchObject({ degraded: [], memories: [{}] });
});

it('a server whose vectors were rebuilt by another embedder says that it is degraded', async () => {
  const service = await startService();
  await service.remember('The router was restarted');
  const other = await startService({
    dataDir: service.dataDir,
    embedder: fakeEmbedder('another'),
    rebuild: true,
  });
  await reindex(other.services, INDEXES, () => {});
  expect((await service.recall('router', QUERY)).degraded).toEqual(['vector']);
});

it('a write that takes longer than its lease is embedded once, to its end', async () => {
  const service = await startService();
  service.embedder.beforeAnswering = async () => service.pass(25_000);
  const text = Array.from({ length: 9000 }, (_, i) => `word${i}`).join(' ');
  expect((await service.post('/memories', { text })).pending).toEqual([]);
  expect(new Set(service.embedder.heard).size).toBe(service.embedder.heard.length);
});

it('a text that the embedder refuses does not hold up the others, and is not offered again at once', async () => {
  const service = await startService();
  const embed = service.embedder.embed.bind(service.embedder);
  let refusals = 0;
  service.embedder.embed = async (texts) => {
    if (texts.includes('the poison')) throw (refusals++, new TextRefused(400));
    return embed(texts);
  };
  await service.post('/memories', {
    messages: ['the first', 'the poison', 'the third'].map((content) => ({ role: 'user', content })),
  });
  for (let i = 0; i < 5; i++) await service.catchUp();
  expect([service.embedder.heard.toSorted(), refusals]).toEqual([['the first', 'the third'], 3]);
});

it('an index whose emptying was interrupted is used by nobody until it is rebuilt', async () => {
  const service = await startService();
  await service.state({ predicate: 'plan', value: 'Gold' });
  const rebuilding = await startService({ dataDir: service.dataDir, rebuild: true });
  rebuilding.stores.ledger.outbox.refill = () => Promise.reject(new Error('interrupted'));
  await expect(reindex(rebuilding.services, ['graph'], () => {})).rejects.toThrow('interrupted');
  expect((await service.recall('Which plan am I on?')).degraded).toEqual(['graph']);
  await expect(startService({ dataDir: service.dataDir })).rejects.toThrow(/run "memveil reindex" again/);

  await reindex(service.services, ['graph'], () => {});
  expect(await service.recall('Which plan am I on?')).toMatchObject({
    facts: [{ value: 'Gold' }],
    degraded: [],
  });
});

it('a rebuild waits for a write that is on its way to the old index', async () => {
  const service = await startService();
  let release;
  const put = service.stores.vector.put;
  service.stores.vector.put = (...input) =>
    new Promise((resolve) => (release = () => resolve(put(...input))));
  const writing = service.remember('The router was restarted');
  await eventually(() => expect(release).toBeDefined());

  const embedder = fakeEmbedder('another');
  const other = await startService({ dataDir: service.dataDir, embedder, rebuild: true });
  const { outbox } = other.stores.ledger;
  const [claimed, clear] = [vi.spyOn(outbox, 'claimed'), vi.spyOn(other.stores.vector, 'clear')];
  const rebuilding = reindex(other.services, ['vector'], () => {});
  await eventually(() => expect(claimed.mock.calls.length).toBeGreaterThan(2));
  expect(clear).not.toHaveBeenCalled();
  release();
  await Promise.all([writing, rebuilding]);
  expect(embedder.heard).toEqual(['The router was restarted']);
});

it('a write does not wait for an embedder that hangs, and its vectors follow when that answers', async () => {
  let answer: () => void;
  const embedder = Object.assign(fakeEmbedder(), { remote: true });
  const service = await startService({ embedder });
  const answered = new Promise<void>((resolve) => (answer = resolve));
  embedder.beforeAnswering = () => answered;
  expect((await service.post('/memories', { text: 'The router was restarted' })).pending).toEqual(['vector']);
  expect((await service.ok('GET', '/readyz')).degraded).toEqual(['vector']);
  answer();
  await eventually(async () => expect((await service.ok('GET', '/readyz')).degraded).toEqual([]));
  expect(embedder.heard).toHaveLength(1);
});

it('a rebuild takes up the jobs that a server gives back just after it has looked for more', async () => {
  const service = await startService();
  await service.remember('The router was restarted');
  const { outbox } = service.stores.ledger;
  const [claim, until] = [outbox.claim.bind(outbox), service.time.now + 1000];
  outbox.claim = async (index) => {
    outbox.claim = claim;
    const jobs = await claim(index, service.time.now, until, 10);
    await outbox.release(
      jobs.map(({ id }) => id),
      until,
      service.time.now,
    );
    return [];
  };
  expect(await reindex(service.services, ['vector'], () => {})).toEqual({
    indexed: 1,
    remaining: 0,
    problem: null,
  });
});
