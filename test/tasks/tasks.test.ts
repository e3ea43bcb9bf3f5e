import { expect, it } from 'vitest';
import { DAY, HOUR } from '../../src/platform/time.js';
import { agentOf, DESK, times } from '../support/layers.js';
import { startService } from '../support/service.js';

async function setUp(fields = {}) {
  const service = await startService();
  const worker = await agentOf(service, 'worker');
  const task = await worker.post('/tasks', { goal: 'Refund the order', currentStep: 'refund', ...fields });
  const on =
    (client) =>
    (action: string, body = {}, headers = {}) =>
      client.call('POST', `/tasks/${task.id}/${action}`, { userId: 'anna', ...body }, headers);
  const act = on(worker);
  async function resume(body = {}, as = act) {
    const { safeToResume, safeToRepeat, reasons } = (await as('resumption', body)).body;
    return [safeToResume, safeToRepeat, ...reasons.map(({ code }) => code)];
  }
  return { service, worker, task, on, act, resume };
}

it('is masked, keeps what a checkpoint leaves out, and can be revealed', async () => {
  const { worker, task, act } = await setUp({
    goal: 'Refund me@example.org',
    state: { amount: 42, note: 'My name is Anna Keller' },
  });
  const { body } = await act('checkpoints', {
    version: 1,
    completedSteps: ['refund'],
    currentStep: 'write to me@example.org',
  });
  expect(body).toMatchObject({
    version: 2,
    owner: 'worker',
    goal: 'Refund [EMAIL_1]',
    currentStep: 'write to [EMAIL_1]',
    state: { amount: 42, note: 'My name is [PERSON_1]' },
  });
  expect(await worker.ok('GET', `/tasks/${task.id}?userId=anna&reveal=true`)).toMatchObject({
    goal: 'Refund me@example.org',
    state: { note: 'My name is Anna Keller' },
  });
  expect([await worker.list('/memories'), await worker.history('refund')]).toEqual([[], []]);
});

it('a stale checkpoint is a 409 with the current version, and a repeated one is not stale', async () => {
  const { act } = await setUp();
  const write = (key: string) =>
    act('checkpoints', { version: 1, currentStep: key }, { 'idempotency-key': key });
  expect([(await write('a')).body, (await write('b')).body, (await write('a')).body]).toMatchObject([
    { version: 2 },
    { status: 409, code: 'stale_checkpoint', currentVersion: 2 },
    { version: 2, currentStep: 'a' },
  ]);
});

it('of workers that race on two replicas, one writes the checkpoint and one claims the effect', async () => {
  const { service, task, on } = await setUp();
  const replicas = [service, await startService({ dataDir: service.dataDir, time: service.time })];
  const race = async (action: string, body: object) =>
    (await Promise.all(times(8, (i) => on(replicas[i % 2])(action, body))))
      .map(({ status }) => status)
      .toSorted((a, b) => a - b);
  expect([await race('effects', { key: 'refund-1' }), await race('checkpoints', { version: 1 })]).toEqual([
    [201, ...times(7, () => 409)],
    [200, ...times(7, () => 409)],
  ]);
  expect(await service.list('/tasks')).toMatchObject([
    { id: task.id, version: 2, effects: [{ key: 'refund-1' }] },
  ]);
});

it('says after each stage of an effect whether the step is safe to repeat', async () => {
  const { act, resume } = await setUp();
  const key = 'refund-4012888888881881';
  const stages = [await resume()];
  for (const [action, body] of [
    ['effects', { key }],
    ['outcomes', { key, status: 'failed' }],
    ['effects', { key }],
    ['outcomes', { key, status: 'confirmed', result: 'Paid' }],
    ['checkpoints', { version: 1, currentStep: 'notify' }],
    ['checkpoints', { version: 2, status: 'completed' }],
  ] as const) {
    expect((await act(action, body)).body.effects).toMatchObject([{ key }]);
    stages.push(await resume());
  }
  const [safe, unconfirmed] = [
    [true, true],
    [false, false, 'effect_unconfirmed'],
  ];
  expect(stages).toEqual([
    safe,
    unconfirmed,
    safe,
    unconfirmed,
    [true, false, 'effect_done'],
    safe,
    [false, false, 'closed'],
  ]);
  const refusals = [
    await act('effects', { key }),
    await act('effects', { key: 'new' }),
    await act('outcomes', { key, status: 'failed' }),
    await act('outcomes', { key: 'new', status: 'confirmed' }),
    await act('checkpoints', { version: 3 }),
  ];
  expect(refusals.map(({ body }) => body.effectStatus ?? body.code)).toEqual([
    'confirmed',
    ...times(4, () => 'task_blocked'),
  ]);
});

it('resuming checks the owner and the schema version, and the owner can hand the task over', async () => {
  const { service, on, act, resume } = await setUp({ schemaVersion: 2 });
  const other = on(await agentOf(service, 'other'));
  expect([await resume(), await resume({ schemaVersion: 2 }, other)]).toEqual([
    [false, false, 'schema_mismatch'],
    [false, false, 'other_owner'],
  ]);
  expect([
    (await other('checkpoints', { version: 1 })).status,
    (await other('effects', { key: 'k' })).status,
  ]).toEqual([403, 403]);
  await act('checkpoints', { version: 1, owner: 'other' });
  expect([await resume({ schemaVersion: 2 }, other), (await act('effects', { key: 'k' })).status]).toEqual([
    [true, true],
    403,
  ]);
});

it('no effect is claimed while an approval is pending, denied or expired', async () => {
  const approval = { description: 'Refund above the limit', ttlSeconds: 3600 };
  const { service, on, act, resume } = await setUp({ approval });
  const manager = on(await agentOf(service, 'manager'));
  let keys = 0;
  const state = async () => [
    ...(await resume()).slice(2, 3),
    (await act('effects', { key: `k${keys++}` })).status,
  ];
  expect(await state()).toEqual(['approval_pending', 409]);
  await manager('approval', { version: 1, granted: false });
  expect([await state(), (await manager('approval', { version: 1, granted: true })).status]).toEqual([
    ['approval_denied', 409],
    409,
  ]);

  await act('checkpoints', { version: 1, approval });
  expect((await manager('approval', { version: 1, granted: true })).body.code).toBe('stale_checkpoint');
  expect((await manager('approval', { version: 2, granted: true })).body.approval).toMatchObject({
    status: 'granted',
    decidedBy: 'manager',
  });
  expect(await state()).toEqual([201]);
  service.pass(HOUR);
  expect(await state()).toEqual(['approval_expired', 409]);
});

it('is kept for 30 days after its last change, and a value that it drops leaves the vault', async () => {
  const { service, worker, act } = await setUp({ state: { to: 'old@example.org' } });
  service.pass(20 * DAY);
  await act('checkpoints', { version: 1, state: {} });
  service.pass(20 * DAY);
  await act('effects', { key: 'k' });
  service.pass(29 * DAY);
  expect([(await service.sweep()).removed.values, (await worker.list('/tasks')).length]).toEqual([1, 1]);
  service.pass(DAY);
  expect([await worker.list('/tasks'), (await act('checkpoints', { version: 2 })).status]).toEqual([[], 404]);
});

it("lists by status and owner in full pages, and a team's task needs no user", async () => {
  const { service, worker, task } = await setUp();
  for (let i = 0; i < 3; i++) await worker.post('/tasks', { goal: 'Another', owner: 'other' });
  expect(await worker.ok('GET', '/tasks?userId=anna&owner=worker&status=open&limit=1')).toMatchObject({
    items: [{ id: task.id }],
    nextCursor: null,
  });
  const { id } = await worker.post('/tasks', { ...DESK, goal: 'Survey the market' });
  expect(await worker.post(`/tasks/${id}/checkpoints`, { ...DESK, version: 1 })).toMatchObject({
    team: 'desk',
    version: 2,
  });
  expect([
    (await worker.call('POST', `/tasks/${id}/checkpoints`, { userId: 'ben', version: 2 })).status,
    await service.spaceOf('ben'),
  ]).toEqual([404, null]);
});

it('a late report of a failure does not undo the next claim', async () => {
  const { act } = await setUp();
  const [claim, failed] = [
    () => act('effects', { key: 'k' }),
    (rest = {}) => act('outcomes', { key: 'k', status: 'failed', ...rest }),
  ];
  const replies = [
    await claim(),
    await failed(),
    await claim(),
    await failed(),
    await claim(),
    await failed({ attempt: 2 }),
    await claim(),
  ];
  expect(replies.map(({ body }) => body.effects?.[0].attempt ?? body.code)).toEqual([
    1,
    1,
    2,
    'task_blocked',
    'effect_claimed',
    2,
    3,
  ]);
});

it('keeps a page token, and shows nothing to a key that may only write', async () => {
  const state = { nextPageToken: 'CiAKGjBpNDd2Nmp2', next_token: 'ab12cd34ef', password: 'tr0ub4dor77' };
  const { service, task, on } = await setUp({ state, approval: { description: 'Go on', ttlSeconds: 60 } });
  const blind = on(await service.withKey({ scopes: ['memory:write'] }));
  expect([task.state, (await blind('approval', { version: 1, granted: true })).status]).toEqual([
    { ...state, password: '[SECRET_1]' },
    403,
  ]);
});
