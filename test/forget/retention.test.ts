import { expect, it } from 'vitest';
import { DAY, HOUR } from '../../src/platform/time.js';
import { policyFile } from '../support/files.js';
import { START, startService } from '../support/service.js';

const daysUntil = (time: string) => (Date.parse(time) - START) / DAY;
const chat = (...contents: string[]) =>
  contents.map((content, i) => ({ role: i % 2 ? 'assistant' : 'user', content }));
const summaries = (service) => service.list('/memories', { kind: 'summary', reveal: true });

const SESSION = {
  sessionId: 'chat',
  retention: 'transient',
  messages: chat(
    'Hi!',
    'Hello, how are you?',
    'Fine. The parcel with the router went to old@example.org by mistake.',
    'I have redirected the parcel to the depot.',
    'Thanks',
  ),
};

it('keeps each class for as long as its tenant says', async () => {
  const policy =
    'all:\n  retention: {episode: {days: 30}}\ntenants:\n  acme:\n    retention: {decision: {days: 0.5}, fact: {days: 10}}';
  const service = await startService({ environment: policyFile(policy) });
  const acme = await service.withKey({ tenant: 'acme', scopes: ['memory:read', 'memory:write'] });
  const lifetimes = async (client) => {
    for (const value of ['Basic', 'Gold']) await client.state({ predicate: 'plan', value });
    for (const retention of ['transient', 'episode', 'decision'])
      await client.remember('Some words', { retention });
    return [...(await client.list('/memories')), (await client.list('/facts', { history: true }))[0]].map(
      ({ expiresAt }) => daysUntil(expiresAt),
    );
  };
  expect([await lifetimes(service), await lifetimes(acme)]).toEqual([
    [7, 30, 365, 365],
    [7, 30, 0.5, 10],
  ]);
});

it.each([
  '{episode: 30}',
  '{episode: {days: 0}}',
  '{episode: {days: 1.000}}',
  '{fact: {summary: true}}',
  '{forever: {days: 1}}',
])('refuses the retention %s', (rules) =>
  expect(startService({ environment: policyFile(`all: {retention: ${rules}}`) })).rejects.toThrow(
    /all\.retention\./,
  ),
);

it('a transient session leaves one short, dated summary of its own sentences, which is found and ages out', async () => {
  const service = await startService();
  await service.post('/memories', SESSION);
  service.pass(7 * DAY);
  expect(await service.sweep()).toMatchObject({ removed: { memories: 5, values: 0 }, summaries: 1 });
  expect(await summaries(service)).toMatchObject([
    {
      sessionId: 'chat',
      text: 'From a session of 2026-06-15:\nuser: The parcel with the router went to old@example.org by mistake.\nassistant: I have redirected the parcel to the depot.',
    },
  ]);
  await service.catchUp();
  expect((await service.recall('Where did the parcel go last time?')).context).toContain(
    '2026-06-15\nsummary: "From a session',
  );
  expect(service.embedder.heard.join()).not.toContain('old@example.org');

  service.pass(90 * DAY);
  expect(await service.sweep()).toMatchObject({
    removed: { memories: 1, vectors: 1, values: 1 },
    summaries: 0,
  });
});

it('a session that ages out over several sweeps still leaves one, which ends when the first would have', async () => {
  const service = await startService();
  const topics = ['router', 'invoice', 'roaming', 'contract', 'antenna'];
  for (const topic of topics) {
    await service.remember(`About the ${topic} ${'and its troubles '.repeat(30)}`, {
      sessionId: 'chat',
      retention: 'transient',
    });
    service.pass(12 * HOUR);
  }
  service.time.now = START + 7 * DAY;
  for (let i = 0; i < topics.length; i++, service.pass(12 * HOUR)) await service.sweep();
  const [summary, ...others] = await summaries(service);
  expect([
    others,
    summary.text.split('\n').length,
    summary.text.length < 600,
    daysUntil(summary.expiresAt),
  ]).toEqual([[], 4, true, 97]);
  expect(summary.text).toMatch(/^From a session of 2026-06-15 to 2026-06-1\d:/);
});

it('quotes nothing that was deleted or asked to be forgotten, and goes with what it quotes', async () => {
  const service = await startService();
  const { memories } = await service.post('/memories', SESSION);
  await service.remember('A confession about the burglary', {
    ...SESSION,
    messages: undefined,
    ttlSeconds: 60,
  });
  service.down.add('vector');
  await service.remove(`/memories/${memories[2].id}`);
  service.down.clear();
  service.pass(7 * DAY);
  await service.sweep();
  expect((await summaries(service))[0].text).toBe(
    'From a session of 2026-06-15:\nassistant: I have redirected the parcel to the depot.',
  );
  await service.remove(`/memories/${memories[3].id}`);
  expect(await summaries(service)).toEqual([]);
});

it('a tenant can turn summaries off for one class and on for another', async () => {
  const service = await startService({
    environment: policyFile('all: {retention: {transient: {summary: false}, episode: {summary: true}}}'),
  });
  await service.post('/memories', SESSION);
  await service.post('/memories', { ...SESSION, sessionId: 'longer', retention: 'episode' });
  service.pass(90 * DAY);
  await service.sweep();
  expect(await summaries(service)).toMatchObject([{ sessionId: 'longer' }]);
  service.pass(90 * DAY);
  await service.sweep();
  expect(await summaries(service)).toEqual([]);
});
