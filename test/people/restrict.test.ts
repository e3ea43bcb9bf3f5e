import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { agentOf, fillLayers } from '../support/layers.js';
import { send } from '../support/routes.js';
import { holdNext, startService } from '../support/service.js';

it('keeps a memory from every agent, in teams too, until it is lifted', async () => {
  const service = await startService();
  const { owner, ids, traceId } = await fillLayers(service);
  const seen = async () => {
    const replies = [
      ...['/memories', '/facts', '/tasks', '/events'].flatMap((path) =>
        [{ userId: 'anna' }, { team: 'desk' }].map((input) => ({ route: `GET ${path}`, input })),
      ),
      { route: 'GET /sessions/{id}', id: 'chat', input: { userId: 'anna' } },
      { route: 'GET /relays/{id}', id: ids.relay, input: { userId: 'anna' } },
      { route: 'GET /proposals', input: { team: 'desk' } },
      ...[{ userId: 'anna' }, { team: 'desk' }].map((where) => ({
        route: 'POST /recall',
        input: { ...where, query: 'the order', intent: 'historical_context' },
      })),
    ];
    const texts = await Promise.all(replies.map(async (row) => (await send(owner, row)).text));
    return texts.filter((text) => text.includes('marmalade')).length;
  };
  const before = await seen();
  expect(await service.post('/restrictions', { reference: 'DSR-18' })).toMatchObject({
    reference: 'DSR-18',
    receipt: { jws: expect.any(String) },
  });
  const another = await startService({ dataDir: service.dataDir, time: service.time });
  const ofTeam = () => another.history('marmalade order', { userId: undefined, team: 'desk' });
  expect([
    before,
    await seen(),
    await ofTeam(),
    (await owner.recall('my plan')).restricted,
    (await owner.ok('GET', `/traces/${traceId}`)).decisions,
  ]).toEqual([12, 0, [], true, []]);
  expect(JSON.stringify(await service.export())).toContain('marmalade');
  expect((await service.ok('GET', '/people?only=restricted')).items).toMatchObject([
    { userId: 'anna', restricted: true },
  ]);

  await service.remove('/restrictions');
  expect([await seen(), await ofTeam()]).toEqual([before, ['the marmalade order']]);
});

it('adds nothing, and still masks a prompt', async () => {
  const service = await startService();
  const agent = await agentOf(service, 'support');
  const { id } = await agent.remember('Hello', { knownValues: ['Zorvex'] });
  const task = await agent.post('/tasks', { goal: 'Go' });
  await service.post('/restrictions', {});
  for (const [method, url, body] of [
    ['POST', '/memories', { text: 'More' }],
    ['POST', '/memories', { text: 'More', team: 'desk' }],
    ['POST', '/facts', { facts: [{ predicate: 'plan', value: 'Gold' }] }],
    ['POST', `/tasks/${task.id}/checkpoints`, { version: 1 }],
    ['PATCH', `/memories/${id}`, { text: 'Goodbye' }],
  ] as const)
    expect([url, (await agent.call(method, url, { userId: 'anna', ...body })).body.code]).toEqual([
      url,
      'user_restricted',
    ]);
  expect([
    (await agent.call('DELETE', `/memories/${id}?userId=anna`)).status,
    await agent.ok('GET', '/inventory?userId=anna'),
  ]).toMatchObject([404, { state: 'stored', restricted: true, values: [] }]);
  expect([
    await agent.mask('zorvex is at me@example.org'),
    await agent.unmask('[PERSON_1]'),
    (await service.search('me@example.org')).items,
  ]).toEqual([expect.stringMatching(/^\[PERSON_[\d.]+\] is at \[EMAIL_900001\]$/), '[PERSON_1]', []]);
});

it('stops a write that was already under way', async () => {
  const service = await startService();
  await service.remember('Hello');
  const { reached, release } = holdNext(service, 'ledger.commit');
  const writing = service.call('POST', '/memories', { userId: 'anna', text: 'Late' });
  await reached;
  await service.post('/restrictions', {});
  release();
  expect((await writing).body.code).toBe('user_restricted');
});

it('keeps what expires meanwhile, and lets staff correct, delete and erase', async () => {
  const service = await startService();
  const [, wrong, unwanted] = [
    await service.remember('Brief, to me@example.org', { ttlSeconds: 60 }),
    await service.remember('Wrong'),
    await service.remember('Unwanted'),
  ];
  await service.post('/restrictions', {});
  await service.correct(wrong.id, 'Right');
  await service.remove(`/memories/${unwanted.id}`);
  service.pass(DAY);
  expect((await service.sweep()).behind.records).toBe(0);
  const kept = async () =>
    (await service.export()).filter(({ type }) => type === 'memory').map(({ text }) => text);
  expect(await kept()).toEqual(['Brief, to me@example.org', 'Right']);
  await service.remove('/restrictions');
  expect([(await service.sweep()).removed.memories, await kept()]).toEqual([1, ['Right']]);

  await service.post('/restrictions', {});
  expect((await service.post('/erasures', {})).status).toBe('completed');
  await service.remember('A fresh start');
});

it('is refused for nobody, and cannot be lifted by a key for one user', async () => {
  const service = await startService();
  await service.remember('Write to me@example.org');
  expect((await service.call('POST', '/restrictions', { userId: 'me@example.org' })).body).toMatchObject({
    status: 404,
    detail: expect.stringContaining('people/search'),
  });
  const own = await service.withKey({ userId: 'anna', scopes: ['erase'] });
  await own.post('/restrictions', {});
  expect((await own.call('DELETE', '/restrictions')).status).toBe(403);
});
