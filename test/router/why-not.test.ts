import { expect, it } from 'vitest';
import { HOUR } from '../../src/platform/time.js';
import { agentOf, times, turnsOf } from '../support/layers.js';
import { startService } from '../support/service.js';

const HISTORY = { intent: 'historical_context' };

async function setUp() {
  const service = await startService();
  const why = async ({ id }, query = 'router firmware', rest = {}, client = service) =>
    (await client.recall(query, { ...HISTORY, whyNot: id, ...rest })).whyNot;
  return { service, why, reason: async (...input: Parameters<typeof why>) => (await why(...input)).reason };
}

it('says that a memory has expired or was deleted, before and after the sweep', async () => {
  const { service, reason } = await setUp();
  const kept = await service.remember('The router firmware is new');
  const expiring = await service.remember('The router is white', { ttlSeconds: 60 });
  const deleted = await service.remember('The router is loud');
  await service.remove(`/memories/${deleted.id}`);
  service.pass(HOUR);
  const reasons = async () => [await reason(kept), await reason(expiring), await reason(deleted)];

  expect(await reasons()).toEqual(['recalled', 'expired', 'deleted']);
  await service.sweep();
  expect(await reasons()).toEqual(['recalled', 'expired', 'deleted']);
});

it('names the filter, the route, the score and a restriction', async () => {
  const { service, reason } = await setUp();
  const memory = await service.remember('The router was moved');
  await service.remember('The router firmware is new');
  expect([
    await reason(memory, 'router firmware', { filter: { tags: ['billing'] } }),
    await reason(memory, 'Thanks!', { intent: 'auto' }),
    await reason(memory, 'router firmware', { minScore: 1 }),
  ]).toEqual(['filtered', 'routed_past', 'below_min_score']);
  await service.post('/restrictions', {});
  expect(await reason(memory)).toBe('restricted');
});

it('gives the rank of a memory that lost to others, and tells topK from the budget', async () => {
  const { service, why } = await setUp();
  const { memories } = await service.post('/memories', {
    messages: turnsOf(times(14, (i) => `Router firmware ${times(8, (j) => `word${i}x${j}`).join(' ')}`)),
  });
  const ranked = (await service.recall('router firmware', { ...HISTORY, topK: 20 })).memories;
  expect(ranked).toHaveLength(memories.length);

  expect(await why(ranked.at(-1), 'router firmware', { topK: 3 })).toMatchObject({
    reason: 'ranked_low',
    rank: 14,
    detail: 'It ranked 14th, and `topK` is 3.',
  });
  expect((await why(ranked.at(-1), 'router firmware', { topK: 20, maxTokens: 150 })).reason).toBe(
    'over_budget',
  );
});

it('says that a fact was replaced, or is not the answer', async () => {
  const { service, reason } = await setUp();
  const old = await service.state({ predicate: 'plan', value: 'Silver' });
  const pet = await service.state({ predicate: 'shoe_size', value: '44' });
  service.pass(HOUR);
  await service.state({ predicate: 'plan', value: 'Gold' });
  const asked = ['Which plan am I on?', { intent: 'factual_recall', profile: false }] as const;
  expect([await reason(old, ...asked), await reason(pet, ...asked)]).toEqual(['not_current', 'not_relevant']);
});

it('says when the index does not have it yet', async () => {
  const { service, reason } = await setUp();
  service.down.add('vector');
  expect(await reason(await service.remember('The parcel came on Monday'))).toBe('not_indexed');
});

it("tells nothing of another user's memory, or of another agent's private one", async () => {
  const { service, why } = await setUp();
  await service.remember('The router firmware is new');
  const hidden = await service.remember('The router firmware is old', { private: true });
  const others = await service.remember('The router firmware is new', { userId: 'ben' });
  const agent = await agentOf(service, 'other');
  const unknown = await why({ id: crypto.randomUUID() }, undefined, {}, agent);

  for (const memory of [hidden, others])
    expect(await why(memory, undefined, {}, agent)).toEqual({ ...unknown, id: memory.id });
  expect(unknown.reason).toBe('not_found');
});
