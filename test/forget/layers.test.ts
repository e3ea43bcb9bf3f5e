/** Sessions, teams, tasks, relays and decisions are exported, swept, held and erased as messages are. */
import { expect, it, vi } from 'vitest';
import { ExportLine } from '../../src/contract/compliance/export.js';
import { DAY, HOUR, MINUTE } from '../../src/platform/time.js';
import { agentOf, DESK, fillLayers } from '../support/layers.js';
import { startService } from '../support/service.js';

const SAID = 'the marmalade order of me@example.org';

async function setUp() {
  const service = await startService();
  const world = await fillLayers(service, { said: SAID });
  const own = await world.owner.remember('The marmalade season starts in January', DESK);
  const { ledger } = service.stores;
  const spaces = [
    (await service.spaceOf()).id,
    (await ledger.spaces.find(await service.services.tenants.team('default', 'desk'))).id,
  ];
  const rows = async () =>
    (await Promise.all(spaces.map((space) => ledger.records.changedSince(space, 0, 1000)))).flat();
  const teamSees = async () => [
    ...(await world.owner.history('marmalade', { ...DESK, topK: 50 })),
    ...(
      await Promise.all(
        ['/memories', '/facts', '/tasks', '/proposals', '/disputes'].map(
          async (url) => (await world.owner.ok('GET', `${url}?team=desk`)).items,
        ),
      )
    )
      .flat()
      .map(({ text }) => text),
  ];
  return { service, world, own, team: spaces[1], rows, teamSees };
}

it('the export has every layer, restored, and what teams hold about the user', async () => {
  const { service, world, own } = await setUp();
  const lines = await service.export();
  expect(lines.map((line) => ExportLine.parse(line))).toEqual(lines);
  const ids = lines.map(({ id }) => id);
  expect([Object.values(world.ids).filter((id) => !ids.includes(id)), ids.includes(own.id)]).toEqual([
    [],
    false,
  ]);
  const lineOf = (id: string) => lines.find((line) => line.id === id);
  expect(
    [world.ids.task, world.ids.relay, world.ids.shared, world.ids.proposal, world.ids.hidden].map(lineOf),
  ).toMatchObject([
    { type: 'task', goal: SAID, state: { said: SAID } },
    { type: 'relay', note: SAID, to: 'owner' },
    { team: 'desk', text: 'the marmalade order of [EMAIL]' },
    { status: 'proposed' },
    { private: true, text: SAID },
  ]);
  expect(lines.find(({ type }) => type === 'digest')).toMatchObject({
    sessionId: 'chat',
    text: expect.stringContaining(SAID),
  });
  expect(lines.filter(({ type }) => type === 'audit').flatMap((entry) => entry.ids)).toEqual(
    expect.arrayContaining(Object.values(world.ids)),
  );
});

it("an erasure takes every layer, and of the team's memory only what is about the user", async () => {
  const { service, world, own, team, rows, teamSees } = await setUp();
  await teamSees();
  const vectorIds = (await rows())
    .filter(({ id }) => id === world.ids.shared)
    .flatMap((record) => record.vectorIds);
  expect([
    await service.stores.vector.count(team, vectorIds),
    await service.stores.graph.count(team),
  ]).toEqual([1, 2]);

  const { receipt } = await service.post('/erasures', {});
  expect(receipt.stores.at(-1)).toMatchObject({ store: 'teams', deleted: 6, remaining: 0 });
  expect([(await rows()).map(({ id }) => id), await teamSees()]).toEqual([[own.id], [own.text, own.text]]);
  expect([
    await service.stores.vector.count(team, vectorIds),
    await service.stores.graph.count(team),
  ]).toEqual([0, 0]);
  expect((await service.ok('GET', `/traces/${world.traceId}`)).decisions).toEqual([]);
  expect(
    (
      await world.owner.call('POST', '/memories', {
        userId: 'anna',
        team: 'desk',
        sessionId: 'chat',
        text: SAID,
      })
    ).status,
  ).toBe(410);
});

it('the team stops seeing them as soon as the erasure is accepted, also while a store is down', async () => {
  const { service, world, own, teamSees } = await setUp();
  await teamSees();
  service.down.add('graph');
  const { id, status } = await service.post('/erasures', {});
  const write = await world.owner.call('POST', '/memories', { userId: 'anna', team: 'desk', text: SAID });
  expect([status, write.status, await teamSees()]).toEqual(['pending', 409, [own.text, own.text]]);
  service.down.clear();
  await service.sweep();
  expect((await service.ok('GET', `/erasures/${id}`)).receipt.stores.at(-1)).toMatchObject({
    deleted: 6,
    remaining: 0,
  });
});

it("an erasure waits for a team's write about the user that is on its way to an index", async () => {
  const service = await startService();
  const research = await agentOf(service, 'research');
  let answer;
  service.embedder.beforeAnswering = () => new Promise((resolve) => (answer = resolve));
  const writing = research.remember(SAID, { team: 'desk' });
  await vi.waitFor(() => expect(answer).toBeDefined());
  const [record] = await service.stores.ledger.records.changedSince(
    (await service.stores.ledger.spaces.teamsOf((await service.spaceOf()).id))[0].id,
    0,
    1,
  );
  const { id: team } = (await service.stores.ledger.spaces.teamsOf(record.owner))[0];
  const erasing = service.post('/erasures', {});
  await vi.waitFor(async () =>
    expect(await service.stores.keys.get({ kind: 'space', id: record.owner })).toBeNull(),
  );
  answer();
  await writing;
  expect([(await erasing).status, await service.stores.vector.count(team, record.vectorIds)]).toEqual([
    'completed',
    0,
  ]);
});

it('each layer ends in its own time, and the sweeper then leaves nothing', async () => {
  const { service, world, rows } = await setUp();
  const isThere = async (url: string) => (await world.owner.call('GET', `${url}?userId=anna`)).status === 200;
  const standing = async () =>
    [
      await isThere(`/relays/${world.ids.relay}`),
      await isThere(`/tasks/${world.ids.task}`),
      await isThere('/sessions/chat'),
      (await service.ok('GET', `/traces/${world.traceId}`)).decisions.length > 0,
    ]
      .map(Number)
      .join('');
  const seen = [await standing()];
  for (const days of [1, 29, 60, 275]) {
    service.pass(days * DAY);
    seen.push(await standing());
  }
  expect(seen).toEqual(['1111', '0111', '0011', '0001', '0000']);
  expect((await service.sweep()).removed.others).toBe(5);
  expect((await rows()).map(({ kind, status }) => `${kind} ${status}`).toSorted()).toEqual([
    'fact active',
    'fact disputed',
    'fact disputed',
  ]);
  expect((await service.export()).filter(({ type }) => type === 'value')).toHaveLength(1);
});

it('deleting a session or a value takes what each layer made of it', async () => {
  const { service, world } = await setUp();
  const shared = await world.owner.remember('A finding from the chat', { team: 'desk', sessionId: 'chat' });
  const types = async () => [...new Set<string>((await service.export()).map(({ type }) => type))].toSorted();
  expect(await service.post('/deletions', { sessionId: 'chat' })).toMatchObject({
    status: 'completed',
    memories: 12,
    others: 4,
    ids: expect.arrayContaining([shared.id]),
  });
  expect(await types()).toEqual(['audit', 'decision', 'end', 'fact', 'header', 'memory', 'value']);

  await world.owner.post('/tasks', { goal: 'Send the parcel', state: { to: 'me@example.org' } });
  await service.post('/deletions', { value: 'me@example.org' });
  expect([await world.owner.list('/tasks'), JSON.stringify(await service.export()).includes('me@')]).toEqual([
    [],
    false,
  ]);
});

it("a hold on a user keeps the team's records about them, even through the tenant's erasure", async () => {
  const { service, world, rows } = await setUp();
  const hold = await service.post('/holds', {});
  await world.owner.remove(`/memories/${world.ids.shared}`, { team: 'desk' });
  service.pass(HOUR);
  expect((await service.sweep()).behind.records).toBe(0);
  const { id, status } = await service.ok('POST', '/erasures/tenant', { tenant: 'default' });
  expect([status, (await service.export()).find((line) => line.id === world.ids.shared)]).toMatchObject([
    'held',
    { state: 'deleted' },
  ]);

  await service.ok('DELETE', `/holds/${hold.id}`);
  service.pass(MINUTE);
  await service.sweep();
  expect([(await service.ok('GET', `/erasures/${id}`)).receipt.users, await rows()]).toEqual([1, []]);
});
