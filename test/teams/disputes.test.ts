import { expect, it } from 'vitest';
import { DAY, HOUR, toIso } from '../../src/platform/time.js';
import { policyFile } from '../support/files.js';
import { agentOf, DESK } from '../support/layers.js';
import { startService } from '../support/service.js';

async function setUp(rules?: string) {
  const service = await startService({
    environment: rules ? policyFile(`all: { teams: { desk: ${rules} } }`) : {},
  });
  const agents = {
    a: await agentOf(service, 'a'),
    b: await agentOf(service, 'b'),
    c: await agentOf(service, 'c'),
  };
  return {
    service,
    ...agents,
    say: (agent: string, value: string, rest = {}) => {
      service.pass(HOUR);
      return agents[agent].state({ subject: 'depot', predicate: 'city', value, ...rest }, DESK);
    },
    standing: async () =>
      (await agents.a.ok('GET', '/facts?team=desk')).items
        .map(({ value, status }) => `${value} ${status}`)
        .join(', '),
    disputes: async () =>
      (await agents.a.ok('GET', '/disputes?team=desk')).items.map(({ facts }) =>
        facts.map(({ value }) => value),
      ),
  };
}

it('both versions stand, recall says so, and a person resolves it on the record', async () => {
  const { service, c, say, standing, disputes } = await setUp();
  const [lyon, lille] = [await say('a', 'Lyon'), await say('b', 'Lille')];
  expect([lille.disputedWith, await standing(), await disputes()]).toEqual([
    [lyon.id],
    'Lyon disputed, Lille disputed',
    [['Lyon', 'Lille']],
  ]);
  const { facts, context } = await c.recall('What is the city of the depot?', DESK);
  expect([facts.map(({ status }) => status), context.match(/DISPUTED/g).length]).toEqual([
    ['disputed', 'disputed'],
    2,
  ]);

  const resolve = () =>
    c.call('POST', `/facts/${lyon.id}/resolution`, { team: 'desk', reason: 'Asked depot@example.org' });
  const resolution = { winner: lyon.id, rule: 'manual', agent: 'c', reason: 'Asked [TEAM_EMAIL_1]' };
  expect((await resolve()).body.facts).toMatchObject([
    { status: 'current', resolution },
    { status: 'superseded', resolution },
  ]);
  expect([await standing(), await disputes(), (await resolve()).status]).toEqual(['Lyon current', [], 404]);
  expect((await c.recall('What is the city of the depot?', DESK)).facts).toMatchObject([{ value: 'Lyon' }]);
  const trail = (await service.ok('GET', '/audit')).items.filter(({ action }) =>
    action.startsWith('dispute'),
  );
  expect(trail).toMatchObject([
    { action: 'dispute.open', agent: 'b' },
    { action: 'dispute.resolve', agent: 'c', ids: [lyon.id, lille.id] },
  ]);
});

it.each([
  ['an agent changes its own fact', 'a:Lyon a:Lille', 'Lille current'],
  [
    'an agent changes a fact that another has confirmed',
    'a:Lyon b:Lyon a:Lille',
    'Lyon disputed, Lille disputed',
  ],
  ['a third has a third version', 'a:Lyon b:Lille c:Nice', 'Lyon disputed, Lille disputed, Nice disputed'],
  ['a third takes a side', 'a:Lyon b:Lille c:Lyon', 'Lyon disputed, Lille disputed'],
  ['one side changes its mind', 'a:Lyon b:Lille b:Nice', 'Lyon disputed, Nice disputed'],
  ['the challenger comes round', 'a:Lyon b:Lille b:Lyon', 'Lyon current'],
  ['the first comes round', 'a:Lyon b:Lille a:Lille', 'Lille current'],
  ['all come round in turn', 'a:Lyon b:Lyon a:Lille b:Lille', 'Lille current'],
])('when %s', async (_case, script, outcome) => {
  const { say, standing } = await setUp();
  for (const [agent, value] of script.split(' ').map((step) => step.split(':'))) await say(agent, value);
  expect(await standing()).toBe(outcome);
});

it.each([
  ['{ conflicts: newest }', 1, 1, 'Lille current'],
  ['{ conflicts: most_confident }', 0.9, 0.6, 'Lyon current'],
  ['{ conflicts: most_confident }', 0.6, 0.9, 'Lille current'],
  ['{ conflicts: most_confident }', 0.9, 0.9, 'Lyon disputed, Lille disputed'],
  ['{ conflicts: trusted_agent, trusted: [a, b] }', 0.1, 1, 'Lyon current'],
  ['{ conflicts: trusted_agent, trusted: [b] }', 1, 0.1, 'Lille current'],
  ['{ conflicts: trusted_agent, trusted: [c] }', 1, 1, 'Lyon disputed, Lille disputed'],
])('the rule %s, with confidences %d and %d, leaves %s', async (rules, first, second, outcome) => {
  const { service, a, say, standing } = await setUp(rules);
  await say('a', 'Lyon', { confidence: first });
  await say('b', 'Lille', { confidence: second });
  const history = (await a.ok('GET', '/facts?team=desk&history=true')).items;
  const isResolved = outcome.endsWith('current');
  expect([
    await standing(),
    history.map(({ resolution }) => rules.includes(resolution?.rule)),
    (await service.ok('GET', '/audit?action=dispute.resolve')).items.length,
  ]).toEqual([outcome, [isResolved, isResolved], Number(isResolved)]);
});

it.each(['deleted', 'retracted', 'expired'])('a dispute is over when one side is %s', async (fate) => {
  const { service, b, say, standing, disputes } = await setUp();
  await say('a', 'Lyon');
  const { id } = await say('b', 'Lille', { ttlSeconds: 60 });
  if (fate === 'deleted') await b.ok('DELETE', `/facts/${id}?team=desk`);
  else if (fate === 'retracted')
    await b.ok('POST', `/facts/${id}/retraction`, { team: 'desk', reason: 'Misread' });
  else service.pass(HOUR);
  expect([await standing(), await disputes()]).toEqual(['Lyon current', []]);
});

it('no date and no mark lets an agent overwrite another, while many-valued facts are no conflict', async () => {
  const { service, a, b, say, standing, disputes } = await setUp();
  await say('a', 'Lyon');
  expect((await say('b', 'Metz', { validFrom: '2020-01-01' })).status).toBe('disputed');
  await say('b', 'Lille', { validFrom: toIso(service.time.now + DAY), authoritative: true });
  service.pass(2 * DAY);
  expect(await standing()).toBe('Lyon disputed, Lille disputed');
  for (const [client, value] of [
    [a, 'French'],
    [b, 'German'],
  ])
    await client.state({ subject: 'depot', predicate: 'speaks', value }, DESK);
  expect(await disputes()).toHaveLength(1);
});

it('agents that contradict each other at once both stand', async () => {
  const { say, standing } = await setUp();
  await Promise.all([say('a', 'Lyon'), say('b', 'Lille')]);
  expect((await standing()).match(/disputed/g)).toHaveLength(2);
});
