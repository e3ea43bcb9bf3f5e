import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { agentOf, fillLayers } from '../support/layers.js';
import { holdNext, startService } from '../support/service.js';

const GUEST = { userId: 'guest' };
const merge = (service, rest = {}) =>
  service.ok('POST', '/people/merge', { from: 'guest', into: 'anna', ...rest });
const textsOf = async (service, query = {}) =>
  (await service.list('/memories', query)).map(({ text }) => text);
const say = (service, userId: string, content: string, at: string) =>
  service.post('/memories', { userId, messages: [{ role: 'user', content, at }] });
const timelineOf = async (service, predicate: string) =>
  (await service.list('/facts', { history: true, reveal: true }))
    .filter((fact) => fact.predicate === predicate)
    .map(
      ({ value, validFrom, validUntil }) =>
        `${validFrom.slice(5, 7)}-${validUntil?.slice(5, 7) ?? ''} ${value}`,
    )
    .toSorted();

it("renumbers the guest's tokens, maps its ids, and leaves the guest unknown", async () => {
  const service = await startService();
  await service.remember('Write to anna@example.org or shared@example.org');
  const said = await service.remember('Ask guest@example.org, SHARED@example.org or [EMAIL_3]', {
    ...GUEST,
    sessionId: 'chat',
    tags: ['guest@example.org'],
  });
  await service.mask('Call +44 20 7946 0958', GUEST);
  service.pass(DAY);

  const { status, ids, tokens, erasure } = await merge(service, { reference: 'SIGN-IN' });
  expect([status, tokens, erasure.receipt.keyDestroyed]).toEqual([
    'completed',
    { '[EMAIL_1]': '[EMAIL_3]', '[EMAIL_2]': '[EMAIL_2.1]', '[PHONE_1]': '[PHONE_1]' },
    true,
  ]);
  expect(await service.list('/memories', { sessionId: 'chat', tag: 'guest@example.org' })).toEqual([
    { ...said, id: ids[said.id], text: 'Ask [EMAIL_3], [EMAIL_2.1] or [EMAIL]', tags: ['[EMAIL_3]'] },
  ]);
  expect(await service.unmask('[EMAIL_3] [EMAIL_2.1] [PHONE_1]')).toBe(
    'guest@example.org SHARED@example.org +44 20 7946 0958',
  );
  expect([
    await textsOf(service, GUEST),
    (await service.ok('GET', '/inventory?userId=guest')).state,
    (await service.search('guest@example.org')).items,
  ]).toMatchObject([[], 'unknown', [{ userId: 'anna' }]]);
  await service.remember('And the conversation goes on', { sessionId: 'chat' });
  expect((await service.ok('GET', '/requests')).items).toMatchObject([
    { kind: 'merge', reference: 'SIGN-IN' },
  ]);
});

it('copies every kind of record as it was, in teams too, and the copies go with the user', async () => {
  const service = await startService();
  const { ids: old, owner } = await fillLayers(service, {
    ...GUEST,
    said: 'the marmalade order of zq@example.org',
  });
  const recordsOf = async (userId: string) =>
    (await service.export({ userId })).filter(
      ({ type }) => !['header', 'audit', 'end', 'value', 'digest'].includes(type),
    );
  const before = await recordsOf('guest');
  const { ids } = await merge(service);
  const renamed = JSON.parse(JSON.stringify(before).replace(/[\da-f-]{36}/g, (id) => ids[id] ?? id));
  const byId = (lines) => Object.fromEntries(lines.map((line) => [line.id, line]));
  expect(byId(await recordsOf('anna'))).toEqual(byId(renamed));

  expect([
    (await owner.recall('Which plan am I on?')).facts.length,
    (await owner.history('marmalade', { filter: { kind: 'event', agent: 'owner' } })).length,
    (await owner.ok('GET', '/disputes?team=desk')).items.length,
    (await owner.ok('GET', '/sessions/chat?userId=anna')).summary,
    (await owner.call('GET', `/memories/${ids[old.hidden]}?userId=anna`)).status,
    (await (await agentOf(service, 'other')).call('GET', `/memories/${ids[old.hidden]}?userId=anna`)).status,
  ]).toEqual([1, 1, 1, expect.stringContaining('marmalade'), 200, 404]);
  expect((await service.post('/deletions', { sessionId: 'chat' })).memories).toBe(11);
  await service.post('/erasures', {});
  expect((await service.ok('GET', '/memories?team=desk')).items).toEqual([]);
});

it("puts both users' facts in order of time", async () => {
  const service = await startService();
  await say(service, 'guest', 'I live in Lyon', '2026-01-01');
  await say(service, 'anna', 'I live in Paris', '2026-02-01');
  await say(service, 'guest', 'I live in Nice', '2026-03-01');
  await say(service, 'guest', 'I work at Michelin', '2026-01-01');
  await say(service, 'anna', 'I work at Renault', '2026-02-01');
  await say(service, 'guest', 'I work at Michelin', '2026-04-01');
  await say(service, 'anna', 'I am allergic to peanuts', '2026-01-01');
  await say(service, 'guest', 'I am allergic to peanuts', '2026-05-01');
  await merge(service);
  expect([
    await timelineOf(service, 'lives_in'),
    await timelineOf(service, 'works_at'),
    await timelineOf(service, 'allergic_to'),
  ]).toEqual([
    ['01-02 Lyon', '02-03 Paris', '03- Nice'],
    ['01-02 Michelin', '02-04 Renault', '04- Michelin'],
    ['01- peanuts'],
  ]);

  // A copied fact still goes with its copied source.
  const { id } = (await service.list('/memories')).find(({ text }) => text.includes('Nice'));
  await service.remove(`/memories/${id}`);
  expect(await timelineOf(service, 'lives_in')).toHaveLength(2);
});

it('keeps two dogs apart, has one current version of a title, and stores a resent message once', async () => {
  const service = await startService();
  const turn = {
    sessionId: 'chat',
    messages: [{ role: 'user', content: 'The router blinks', sourceId: 'm1' }],
  };
  await service.remember('My dog is called Bello');
  await service.remember('Old steps', { title: 'Reset' });
  service.pass(DAY);
  await service.remember('My dog is called Rex', GUEST);
  await service.remember('New steps', { ...GUEST, title: 'Reset' });
  const [theirs, own] = [
    await service.post('/memories', { ...turn, ...GUEST }),
    await service.post('/memories', turn),
  ];
  const { ids } = await merge(service);
  expect([
    (await service.list('/facts', { reveal: true }))
      .filter(({ predicate }) => predicate === 'name')
      .map(({ subject, value }) => `${subject}: ${value}`),
    (await service.list('/memories', { title: 'Reset' })).map(({ text, version }) => `${version} ${text}`),
    ids[theirs.memories[0].id],
  ]).toEqual([['dog: Bello', 'dog 2: Rex'], ['2 New steps'], own.memories[0].id]);
});

it('brings back no text that the user has corrected, and stores no value that no copy uses', async () => {
  const service = await startService();
  const turn = {
    sessionId: 'chat',
    messages: [{ role: 'user', content: 'My email is old@example.org', sourceId: 'm1' }],
  };
  await service.post('/memories', { ...turn, ...GUEST });
  await service.correct(
    (await service.post('/memories', turn)).memories[0].id,
    'My email is new@example.org',
  );
  await merge(service);
  const { values } = await service.services.spaces.get((await service.spaceOf()).id);
  expect([
    await timelineOf(service, 'email'),
    await textsOf(service),
    values.entries.flatMap(({ spelling }) => spelling ?? []),
  ]).toEqual([['06- new@example.org'], ['My email is [EMAIL_2]'], ['new@example.org']]);
});

it("does not take an erased user's ref for the id of a new user", async () => {
  const service = await startService();
  for (const userId of ['guest', 'anna']) await service.remember('Hello', { userId });
  const { id: ref } = await service.spaceOf();
  await service.post('/erasures', {});
  expect((await service.call('POST', '/people/merge', { from: 'guest', into: ref })).body).toMatchObject({
    status: 404,
    field: 'into',
  });
});

it('copies nothing that was forgotten, and leaves a held guest for the case', async () => {
  const service = await startService();
  await service.remember('Kept', GUEST);
  const hold = await service.post('/holds', GUEST);
  await service.remove(`/memories/${(await service.remember('Gone to me@example.org', GUEST)).id}`, GUEST);
  const { status, body } = await service.call('POST', '/people/merge', { from: 'guest', into: 'anna' });
  expect([status, body.status, await textsOf(service), await textsOf(service, GUEST), body.tokens]).toEqual([
    202,
    'held',
    ['Kept'],
    [],
    {},
  ]);
  expect(JSON.stringify(await service.export(GUEST))).toContain('Gone to me@example.org');
  await service.ok('DELETE', `/holds/${hold.id}`);
  expect((await service.ok('GET', `/erasures/${body.erasure.id}`)).status).toBe('completed');
});

it('shows a reader nothing before its commit, and loses no write that came meanwhile', async () => {
  const service = await startService();
  await service.remember('First', GUEST);
  const { reached, release } = holdNext(service, 'ledger.merge');
  const merging = merge(service);
  await reached;
  expect([await textsOf(service), await textsOf(service, GUEST)]).toEqual([[], ['First']]);
  await service.remember('For the team', { ...GUEST, team: 'desk' });
  release();
  await merging;
  expect([await textsOf(service), await textsOf(service, { team: 'desk' })]).toEqual([
    ['First'],
    ['For the team'],
  ]);
});

it('repeats its reply under an idempotency key, and refuses without changing anything', async () => {
  const service = await startService();
  for (const userId of ['guest', 'restricted', 'suppressed']) await service.remember('Hello', { userId });
  await service.post('/restrictions', { userId: 'restricted' });
  await service.post('/erasures', { userId: 'suppressed', suppress: true });
  const send = async (from: string, into: string, headers = {}) =>
    (await service.call('POST', '/people/merge', { from, into }, headers)).body;
  const refusals = [
    await send('nobody', 'anna'),
    await send('guest', 'guest'),
    await send('restricted', 'anna'),
    await send('guest', 'restricted'),
    await send('guest', 'suppressed'),
  ];
  expect([refusals.map(({ code }) => code), await service.spaceOf(), await textsOf(service, GUEST)]).toEqual([
    ['not_found', 'invalid_request', 'user_restricted', 'user_restricted', 'user_suppressed'],
    null,
    ['Hello'],
  ]);
  const once = () => send('guest', 'anna', { 'idempotency-key': 'once' });
  const first = await once();
  expect(await once()).toEqual({ ...first, tokens: undefined, newUser: undefined });
  expect(await textsOf(service)).toEqual(['Hello']);
});

it("lets the user's erasure close a session in which the guest wrote only to a team", async () => {
  const service = await startService();
  await service.remember('For the team', { ...GUEST, team: 'desk', sessionId: 'chat' });
  await merge(service);
  await service.post('/erasures', {});
  const late = await service.call('POST', '/memories', { userId: 'anna', sessionId: 'chat', text: 'Done' });
  expect(late.body.code).toBe('session_erased');
});
