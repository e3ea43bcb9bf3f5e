import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { estimateTokens } from '../../src/language/token-count.js';
import { readPolicies } from '../../src/settings/policy-file.js';
import { fileWith } from '../support/files.js';
import { startService } from '../support/service.js';

const ALLERGY = 'Standing profile:\n- user allergic_to: "peanuts"';
const policy = (rules: string) => fileWith(`tenants:\n  default:\n    ${rules}\n`);

async function withAllergy(options = {}) {
  const service = await startService(options);
  const fact = await service.state({ predicate: 'allergic_to', value: 'peanuts' });
  await service.state({ predicate: 'plan', value: 'Gold' });
  return { service, fact, greet: async (rest = {}) => (await service.recall('Hello!', rest)).context };
}

it('is in the context of a greeting, which searches no store', async () => {
  const { service, fact } = await withAllergy();
  service.down.add('graph').add('vector');
  const reply = await service.recall('Hello!');
  expect(reply).toMatchObject({
    route: { intent: 'none', searched: [] },
    facts: [],
    used: [fact.id],
    degraded: [],
  });
  expect([reply.context.includes(ALLERGY), reply.context.includes('Gold')]).toEqual([true, false]);
});

it('is in the context of any question, once', async () => {
  const { service } = await withAllergy();
  for (const query of ['Which plan am I on?', 'What am I allergic to?', 'What did we try last time?'])
    expect((await service.recall(query, { topK: 1 })).context.match(/peanuts/g)).toHaveLength(1);
});

it('can be turned off by the caller, and is narrowed by a filter', async () => {
  const { greet } = await withAllergy();
  expect([await greet({ profile: false }), await greet({ filter: { agent: 'another' } })]).toEqual(['', '']);
});

it("holds the tenant's predicates", async () => {
  const own = await withAllergy({ environment: { MEMVEIL_POLICY_FILE: policy('standing: [Plan]') } });
  expect(await own.greet()).toMatch(
    /^[^\n]*\n[^\n]*\nStanding profile:\n- user plan: "Gold"[^\n]*\n<\/memory>$/,
  );
  const none = await withAllergy({ environment: { MEMVEIL_POLICY_FILE: policy('standing: []') } });
  expect(await none.greet()).toBe('');
  expect(() => readPolicies(policy('standing: [alergy]'))).toThrow(/standing\[0\].*no known predicate/);
});

it('takes a small share of the budget', async () => {
  const { service, greet } = await withAllergy();
  const facts = Array.from({ length: 80 }, (_, i) => ({ predicate: 'allergic_to', value: `pollen ${i}` }));
  await service.post('/facts', { facts });
  const tokens = estimateTokens(await greet({ maxTokens: 1000 }));
  expect([tokens > 150, tokens < 220]).toEqual([true, true]);
});

it("follows another replica's changes, deletions, expiry and erasure", async () => {
  const { service, fact, greet } = await withAllergy();
  const other = await startService({ dataDir: service.dataDir, time: service.time });
  expect(await greet()).toContain(ALLERGY);

  await other.state({ predicate: 'language', value: 'French' });
  service.pass(1000);
  await other.state({ predicate: 'language', value: 'Dutch' });
  await other.remember('I am allergic to eggs', { ttlSeconds: 60 });
  await other.remove(`/facts/${fact.id}`);
  expect((await greet()).match(/"\w+"/g)).toEqual(['"eggs"', '"Dutch"']);
  service.pass(60_000);
  expect((await greet()).match(/"\w+"/g)).toEqual(['"Dutch"']);
  await other.post('/erasures', {});
  expect(await greet()).toBe('');
});

it("leaves out another user's, and what is private to another agent", async () => {
  const { service, greet } = await withAllergy();
  const nurse = await service.withKey({ agent: 'nurse', scopes: ['memory:read', 'memory:write'] });
  await nurse.remember('I am allergic to latex', { private: true });
  expect((await nurse.recall('Hello!')).context).toContain('latex');
  expect([(await greet()).includes('latex'), await greet({ userId: 'ben' })]).toEqual([false, '']);
});

it('follows a policy file that is read again', async () => {
  const file = policy('standing: [allergic_to]');
  const { service, greet } = await withAllergy({ environment: { MEMVEIL_POLICY_FILE: file } });
  expect(await greet()).toContain(ALLERGY);
  writeFileSync(file, 'all: { standing: [plan] }');
  service.app.reloadPolicies();
  expect(await greet()).toContain('user plan: "Gold"');
});
