/** Agents with rights in the team "desk", and one record of each layer. */
import { SCOPES } from '../../src/domain/access.js';

export const WORK = ['memory:read', 'memory:write', 'pii:reveal'];

export function agentOf(service, agent: string, right = 'write', rest = {}) {
  return service.withKey({ agent, scopes: WORK, teams: { desk: right }, ...rest });
}

/** A request to the team that names no user. */
export const DESK = { userId: undefined, team: 'desk' };

export const turnsOf = (texts: string[]) => texts.map((content) => ({ role: 'user', content }));

export const times = <T>(count: number, make: (i: number) => T) =>
  Array.from({ length: count }, (_, i) => make(i));

/** `said` stands in every field that takes text. All but the team's own note and facts are about the user. */
export async function fillLayers(
  service,
  {
    userId = 'anna',
    sessionId = 'chat',
    said = 'the marmalade order',
    team = 'desk',
    tenant = 'default',
  } = {},
) {
  const keyOf = (agent: string, right: string) =>
    service.withKey({ agent, tenant, scopes: SCOPES, teams: { [team]: right } });
  const [owner, rival, intern] = [
    await keyOf('owner', 'write'),
    await keyOf('rival', 'write'),
    await keyOf('intern', 'propose'),
  ];
  const post = (url: string, body: object, as = owner) => as.ok('POST', url, { userId, ...body });
  const memory = async (body: object, as = owner) =>
    (await post('/memories', { text: said, ...body }, as)).memories[0].id;
  const fact = async (value: string, rest = {}, as = owner) =>
    (await post('/facts', { facts: [{ predicate: 'plan', value: `${value} ${said}` }], ...rest }, as))
      .facts[0].id;

  const { memories } = await post('/memories', {
    sessionId,
    messages: turnsOf(times(11, (i) => `Turn ${i} is on ${said}`)),
  });
  const task = async (rest = {}) =>
    (
      await post('/tasks', {
        sessionId,
        goal: said,
        currentStep: said.slice(0, 200),
        state: { said },
        approval: { description: said, ttlSeconds: 3600 },
        ...rest,
      })
    ).id;
  const ids = {
    memory: memories[0].id,
    event: await memory({ kind: 'event', causes: [memories[0].id] }),
    procedure: await memory({ kind: 'procedure', title: said.slice(0, 200), document: { version: 'v1' } }),
    hidden: await memory({ private: true }),
    fact: await fact('Basic'),
    shared: await memory({ team }),
    proposal: await memory({ team }, intern),
    rejected: await memory({ team }, intern),
    disputed: await fact('Silver', { team }),
    disputing: await fact('Gold', { team }, rival),
    task: await task(),
    teamTask: await task({ team }),
    relay: (await post('/relays', { to: 'owner', sessionId, note: said, topic: said }, rival)).id,
  };
  const { traceId } = await post('/recall', { query: said, team, intent: 'historical_context' });
  const decision = await post(`/traces/${traceId}/decisions`, {
    team,
    mode: 'acted',
    used: [ids.memory, ids.shared],
  });
  return { userId, sessionId, team, said, owner, traceId, ids: { ...ids, decision: decision.id } };
}
