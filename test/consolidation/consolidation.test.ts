import { expect, it } from 'vitest';
import { consolidateDue } from '../../src/consolidation/consolidate.js';
import { DAY, HOUR } from '../../src/platform/time.js';
import { policyFile } from '../support/files.js';
import { agentOf, DESK } from '../support/layers.js';
import { llmServer } from '../support/loopback.js';
import { startService } from '../support/service.js';

const RECURRING = [
  'The wifi drops every evening in the kitchen',
  'Wifi dropped again in the evening',
  'In the evening my wifi keeps dropping, write to me@example.org',
];

async function tell(service, texts: string[], rest = {}) {
  const memories = [];
  for (const text of texts)
    memories.push(await service.remember(text, { sessionId: crypto.randomUUID(), ...rest }));
  return memories;
}
const consolidate = (service, rest = {}) => service.post('/consolidations', rest);
const insightsOf = (service) => service.list('/memories', { kind: 'insight' });

it('near-duplicates merge, and one stands again when the other is deleted', async () => {
  const service = await startService();
  const [older, newer] = await tell(service, ['The router is broken.', 'Hi, my router is REALLY broken!']);
  expect([(await consolidate(service)).merged, (await consolidate(service)).merged]).toEqual([1, 0]);
  expect([
    await service.list('/memories'),
    await service.history('router'),
    await service.list('/memories', { sessionId: older.sessionId }),
  ]).toMatchObject([[{ id: newer.id }], { length: 1 }, [{ mergedInto: newer.id }]]);
  expect(await service.history('router', { filter: { sessionId: older.sessionId } })).toEqual([older.text]);
  await service.remove(`/memories/${newer.id}`);
  expect([await service.list('/memories'), await service.history('router')]).toMatchObject([
    [{ id: older.id }],
    [older.text],
  ]);
});

it.each([
  ['The router is broken', 'The router is not broken'],
  ['The router is broken', 'The router is broken?'],
  ['It cost $30', 'It cost €30'],
  ['It was 5 degrees', 'It was -5 degrees'],
  ['It weighs 1.5 kg', 'It weighs 15 kg'],
  ['Cancel the order', 'Cancelled the order'],
  ['Move it from savings to checking', 'Move it from checking to savings'],
  ['Write to one@example.org', 'Write to two@example.org'],
  ['I chose plan A', 'I chose plan'],
])('%j and %j do not merge', async (...texts) => {
  const service = await startService();
  await tell(service, texts);
  expect((await consolidate(service)).merged).toBe(0);
});

it('recurring episodes become one insight, which lists its sources and grows with them', async () => {
  const service = await startService();
  await tell(service, ['The invoice for March is wrong', 'The parcel came on Monday']);
  await tell(service, RECURRING, { private: true });
  await tell(service, RECURRING, { ttlSeconds: 3600 });
  const sources = await tell(service, RECURRING);
  expect((await consolidate(service)).insights).toMatchObject([
    {
      kind: 'insight',
      text: expect.stringMatching(/^Came up 3 times, 2026-06-15: .*wifi/i),
      sources: sources.map(({ id }) => ({ memoryId: id })),
    },
  ]);
  expect((await consolidate(service)).insights).toEqual([]);

  service.pass(DAY);
  await tell(service, ['This evening the wifi dropped']);
  await consolidate(service);
  service.pass(100 * DAY);
  await service.sweep();
  expect(await service.history('wifi')).toEqual([
    expect.stringContaining('Came up 4 times, 2026-06-15 to 2026-06-16'),
  ]);
  await service.remove(`/memories/${sources[0].id}`);
  expect(await insightsOf(service)).toEqual([]);
});

it('deleting a source drops the insight, and the next run makes it from the rest', async () => {
  const service = await startService();
  const sources = await tell(service, [...RECURRING, 'This evening the wifi dropped']);
  await consolidate(service);
  await service.remove(`/memories/${sources[0].id}`);
  expect([await insightsOf(service), (await consolidate(service)).insights]).toMatchObject([
    [],
    [{ text: expect.not.stringContaining('kitchen'), sources: { length: 3 } }],
  ]);
});

it("a team's insight about a user goes with the user, and none mixes users", async () => {
  const service = await startService();
  const research = await agentOf(service, 'research');
  for (const [i, text] of RECURRING.entries())
    await tell(research, [text], { team: 'desk', userId: `user-${i}` });
  await tell(research, RECURRING, { team: 'desk' });
  expect((await consolidate(research, DESK)).insights).toMatchObject([
    { team: 'desk', aboutUser: 'other', sources: { length: 3 } },
  ]);
  await service.post('/erasures', {});
  expect((await research.ok('GET', '/memories?team=desk&kind=insight')).items).toEqual([]);
});

it.each([
  ['The wifi of [EMAIL_1] fails in the evenings.', true],
  ['The wifi of [EMAIL_2] fails in the evenings.', false],
  ['The wifi fails, says invented@example.org', false],
  ['', false],
])('an LLM sees masked text, and its %j is taken: %s', async (answer, isTaken) => {
  const llm = await llmServer(() => answer);
  const service = await startService({ environment: llm.environment });
  await tell(service, RECURRING);
  const [{ text }] = (await consolidate(service)).insights;
  expect([text.endsWith(`: ${answer}`), llm.heard]).toEqual([
    isTaken,
    [expect.stringContaining('write to [EMAIL_1]')],
  ]);
});

it('writes no insight from a source that was deleted while the LLM was thinking', async () => {
  const llm = await llmServer(async () => {
    await service.remove(`/memories/${sources[0].id}`);
    return 'The wifi fails in the kitchen.';
  });
  const service = await startService({ environment: llm.environment });
  const sources = await tell(service, RECURRING);
  expect([(await consolidate(service)).insights, await insightsOf(service)]).toEqual([[], []]);
});

it('runs by itself at a count of episodes, or on a schedule, where the policy says so', async () => {
  const service = await startService({
    environment: policyFile('tenants: { default: { consolidation: { afterEpisodes: 4, everyHours: 24 } } }'),
  });
  await tell(await agentOf(service, 'research', 'write', { tenant: 'acme' }), [...RECURRING, ...RECURRING]);
  await tell(service, [...RECURRING, 'Thanks!']);
  const runs = [await consolidateDue(service.services)];
  await tell(service, ['The invoice is wrong']);
  runs.push(await consolidateDue(service.services), await consolidateDue(service.services));
  await tell(service, ['The invoice is wrong']);
  for (const hours of [23, 1, 48]) {
    service.pass(hours * HOUR);
    runs.push(await consolidateDue(service.services));
  }
  expect([runs, (await insightsOf(service)).length, await service.history('invoice')]).toEqual([
    [0, 1, 0, 0, 1, 0],
    1,
    ['The invoice is wrong'],
  ]);
});

it('makes no insight of what stated a fact, which could go stale', async () => {
  const service = await startService();
  await tell(service, ['I work at Siemens', 'I work at Siemens now', 'I still work at Siemens']);
  expect((await consolidate(service)).insights).toEqual([]);
});
