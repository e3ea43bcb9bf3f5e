/** A reviewer sees the whole of a decision, and decides only what they saw. */
import { expect, it } from 'vitest';
import { DAY, HOUR, toIso } from '../../src/platform/time.js';
import { agentOf, DESK, turnsOf } from '../support/layers.js';
import { startTeam } from './team.js';

const city = (value: string, rest = {}) => ({ subject: 'depot', predicate: 'city', value, ...rest });
const review = (client, id: string, query = '') => client.ok('GET', `/proposals/${id}?team=desk${query}`);
const accept = (client, id: string, version?: number) =>
  client.call('POST', `/proposals/${id}/acceptance`, { team: 'desk', version });
const textsOf = (memories) => memories.map(({ text }) => text);

it('one step of a proposed procedure shows all its steps, and the version that they replace', async () => {
  const { research, intern } = await startTeam();
  const write = async (client, steps: string[]) =>
    (await client.post('/memories', { ...DESK, kind: 'procedure', title: 'Swap', messages: turnsOf(steps) }))
      .memories;
  const [old] = await write(research, ['Just swap it']);
  const steps = await write(intern, ['Check the warranty', 'Send a label', 'Ship it']);

  const { proposed, current, ends, version } = await review(research, steps[1].id);
  expect([textsOf(proposed.memories), textsOf(current.memories), ends]).toEqual([
    textsOf(steps),
    ['Just swap it'],
    [old.id],
  ]);
  expect(textsOf((await accept(research, steps[1].id, version)).body.memories)).toEqual(textsOf(steps));
});

it('rejects one step of a procedure, or with allSteps the whole of it', async () => {
  const { research, intern } = await startTeam();
  const messages = turnsOf(['Check the warranty', 'Send a label', 'Ship it']);
  const { memories } = await intern.post('/memories', {
    ...DESK,
    kind: 'procedure',
    title: 'Swap',
    messages,
  });
  const left = [];
  for (const [i, allSteps] of [undefined, true].entries()) {
    await research.ok('POST', `/proposals/${memories[i].id}/rejection`, { team: 'desk', allSteps });
    left.push((await research.ok('GET', '/proposals?team=desk')).items.length);
  }
  expect(left).toEqual([2, 0]);
});

it('a dispute about a user says which, only with reveal', async () => {
  const { service, research } = await startTeam();
  const about = { team: 'desk', userId: 'anna' };
  await research.state({ predicate: 'plan', value: 'Silver' }, about);
  await (await agentOf(service, 'billing')).state({ predicate: 'plan', value: 'Gold' }, about);
  const userIn = async (query: string) =>
    (await research.ok('GET', `/disputes?team=desk${query}`)).items[0].user;
  expect([await userIn(''), (await userIn('&reveal=true')).userId]).toEqual([undefined, 'anna']);
});

it('a proposed fact shows the current value and its source, and whom it is about only with reveal', async () => {
  const { service, research, intern } = await startTeam();
  const about = { team: 'desk', userId: 'anna' };
  await research.state({ predicate: 'plan', value: 'Silver' }, about);
  const source = await research.remember('She asked for the gold plan', about);
  service.pass(HOUR);
  const { id } = await intern.state({ predicate: 'plan', value: 'Gold', sources: [source.id] }, about);

  const masked = await review(research, id);
  expect([masked.current.facts[0].value, textsOf(masked.sources), masked.user]).toEqual([
    'Silver',
    ['She asked for the gold plan'],
    undefined,
  ]);
  expect((await review(research, id, '&reveal=true')).user).toEqual({
    userId: 'anna',
    ref: (await service.spaceOf()).id,
  });
  expect(await service.list('/audit', { action: 'reveal' })).toMatchObject([{ agent: 'research' }]);
});

it.each([
  ['current', 'current', () => city('Lille', { subject: 'office' })],
  ['confirms', 'current', () => city('Lyon')],
  ['disputed', 'disputed', () => city('Lille')],
  ['scheduled', 'scheduled', (now) => city('Lille', { subject: 'office', validFrom: toIso(now + DAY) })],
])('forecasts the outcome "%s", and accepting bears it out', async (outcome, status, fact) => {
  const { service, research, intern } = await startTeam();
  await research.state(city('Lyon'), DESK);
  service.pass(HOUR);
  const { id } = await intern.state(fact(service.time.now), DESK);
  expect([(await review(research, id)).outcome, (await accept(research, id)).body.facts[0].status]).toEqual([
    outcome,
    status,
  ]);
});

it('forecasts that a fact which is older than the current one goes into the history', async () => {
  const { service, research, intern } = await startTeam();
  const { id } = await intern.state(city('Lille'), DESK);
  service.pass(HOUR);
  await (await agentOf(service, 'intern')).state(city('Lyon'), DESK);
  expect([(await review(research, id)).outcome, (await accept(research, id)).body.facts[0].status]).toEqual([
    'superseded',
    'superseded',
  ]);
});

it('a proposal is shown to writers and to its own agent, and to nobody else', async () => {
  const { service, research, intern, reader } = await startTeam();
  const { id } = await intern.remember('A finding', DESK);
  const statuses = [];
  for (const client of [research, intern, await agentOf(service, 'other', 'propose'), reader])
    statuses.push((await client.call('GET', `/proposals/${id}?team=desk`)).status);
  expect(statuses).toEqual([200, 200, 404, 403]);
});

it('refuses to accept a proposal when what it replaces has changed since it was read', async () => {
  const { research, intern } = await startTeam();
  const { id } = await intern.state(city('Lille'), DESK);
  const { version } = await review(research, id);
  await research.state(city('Lyon'), DESK);

  const { status, body } = await accept(research, id, version);
  expect([status, body.code, body.currentVersion]).toEqual([
    409,
    'stale_decision',
    (await review(research, id)).version,
  ]);
  expect((await accept(research, id, body.currentVersion)).status).toBe(200);
});

it('refuses to decide a dispute after a third version has arrived, unless no version is given', async () => {
  const { service, research, analysis } = await startTeam();
  const dispute = async () => (await research.ok('GET', '/disputes?team=desk')).items[0];
  const { id } = await research.state(city('Lyon'), DESK);
  await analysis.state(city('Lille'), DESK);
  const seen = await dispute();
  await (await agentOf(service, 'third')).state(city('Nantes'), DESK);
  const resolve = (version?: number) =>
    research.call('POST', `/facts/${id}/resolution`, { team: 'desk', version });

  expect(await resolve(seen.version)).toMatchObject({ status: 409, body: { code: 'stale_decision' } });
  expect((await dispute()).facts).toHaveLength(3);
  expect((await resolve()).body.facts).toHaveLength(3);
});
