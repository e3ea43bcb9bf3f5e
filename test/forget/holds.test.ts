import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { startService } from '../support/service.js';

async function underHold() {
  const service = await startService();
  const deleted = await service.remember('I live in Lyon, write to old@example.org');
  await service.remember('A brief word', { ttlSeconds: 60 });
  const hold = await service.post('/holds', { reference: 'CASE-7' });
  const exported = async () =>
    (await service.export()).flatMap(({ type, state, text, value }) =>
      ['memory', 'fact'].includes(type) ? `${state}: ${text ?? value}` : [],
    );
  return { service, deleted, hold, exported };
}

it('hides what is deleted or expired from agents, still exports it, and purges it when it is lifted', async () => {
  const { service, deleted, hold, exported } = await underHold();
  await service.remove(`/memories/${deleted.id}`);
  service.pass(DAY);
  await service.remember('The router was restarted');
  expect(await service.sweep()).toMatchObject({
    removed: { memories: 0, values: 0 },
    behind: { records: 0 },
  });

  expect([
    await service.history('router word Lyon'),
    await service.list('/facts'),
    await service.unmask('[EMAIL_1]'),
  ]).toEqual([['The router was restarted'], [], '[EMAIL_1]']);
  expect(await exported()).toEqual([
    'deleted: I live in Lyon, write to old@example.org',
    'deleted: Lyon',
    'expired: A brief word',
    'live: The router was restarted',
  ]);

  await service.ok('DELETE', `/holds/${hold.id}`);
  expect(await service.stores.ledger.erasures.count((await service.spaceOf()).id)).toMatchObject({
    records: 1,
  });
  expect([await exported(), await service.list('/holds')]).toEqual([['live: The router was restarted'], []]);
});

it('keeps an erasure waiting, unreadable and exportable, until the last hold is lifted', async () => {
  const { service, hold, exported } = await underHold();
  const { status, body: erasure } = await service.call('POST', '/erasures', { userId: 'anna' });
  service.pass(1);
  const second = await service.post('/holds', { reference: 'CASE-8' });
  expect([status, erasure.status, await service.list('/memories'), (await service.sweep()).erasures]).toEqual(
    [202, 'held', [], { completed: 0, pending: 0 }],
  );
  expect([(await exported()).length, (await service.export())[0]]).toMatchObject([
    3,
    { beingErased: true, holds: [hold, second] },
  ]);

  await service.ok('DELETE', `/holds/${hold.id}`);
  expect((await service.ok('GET', `/erasures/${erasure.id}`)).status).toBe('held');
  await service.ok('DELETE', `/holds/${second.id}`);
  expect([(await service.ok('GET', `/erasures/${erasure.id}`)).status, await exported()]).toEqual([
    'completed',
    [],
  ]);
});

it('is a 409 once the key is gone, whether or not the erasure has completed', async () => {
  const service = await startService();
  await service.remember('The router was restarted');
  const place = async () => (await service.call('POST', '/holds', { userId: 'anna' })).body.code;
  service.down.add('graph');
  await service.post('/erasures', {});
  expect(await place()).toBe('nothing_to_hold');
  service.down.clear();
  await service.sweep();
  expect([await place(), await service.list('/holds')]).toEqual(['nothing_to_hold', []]);
});

/** What came of a hold and an erasure: the statuses of both, and how many memories are left. */
async function outcomeOf(service, userId: string, hold, erasure) {
  const left = (await service.export({ userId })).filter(({ type }) => type === 'memory');
  return `${hold.status} ${erasure.body.status} ${left.length}`;
}
const [HELD, ERASED] = ['201 held 1', '409 completed 0'];

it('beats an erasure up to one of its steps, and from then on is refused', async () => {
  const service = await startService();
  const outcomes = [];
  for (let step = 0; outcomes.filter((outcome) => outcome !== HELD).length < 5; step++) {
    const userId = `user ${step}`;
    await service.remember('The router was restarted', { userId });
    let [calls, hold] = [0, undefined];
    service.hooks.beforeCall = async (call) => {
      // A process copies to the journal for one request at a time, so a hold cannot end inside the erasure's copying.
      if (/^(?:ledger\.unjournaled\.|keys\.journal\.append)/.test(call)) return;
      if (calls++ === step) hold = await service.call('POST', '/holds', { userId });
    };
    const erasure = await service.call('POST', '/erasures', { userId });
    service.hooks.beforeCall = undefined;
    outcomes.push(await outcomeOf(service, userId, hold, erasure));
  }
  expect([outcomes[0], outcomes.slice(-5)]).toEqual([HELD, Array(5).fill(ERASED)]);
});

it('never stands over a key that is gone, when the two are asked for at once', async () => {
  const service = await startService();
  for (let lead = -6; lead <= 6; lead++) {
    const userId = `user ${lead}`;
    await service.remember('The router was restarted', { userId });
    const after = async (calls: number, url: string) => {
      for (let i = 0; i < 3 * calls; i++) await service.spaceOf(userId);
      return service.call('POST', url, { userId });
    };
    const [hold, erasure] = await Promise.all([after(lead, '/holds'), after(-lead, '/erasures')]);
    // Which of them wins depends on the machine's load.
    expect([HELD, ERASED]).toContain(await outcomeOf(service, userId, hold, erasure));
  }
});

it('stops a purge that was under way when it was placed', async () => {
  const service = await startService();
  await service.remember('A brief word', { ttlSeconds: 1 });
  service.pass(1000);
  const { ledger } = service.stores;
  const commit = ledger.commit;
  ledger.commit = async (...input) => (await service.post('/holds', {}), commit(...input));
  expect((await service.sweep()).removed.memories).toBe(0);
});

it('is the same hold under the same reference, and is not for other tenants or the user to lift', async () => {
  const { service, hold } = await underHold();
  expect(await service.post('/holds', { reference: 'CASE-7' })).toEqual(hold);
  const strangers = [
    await service.withKey({ tenant: 'acme', scopes: ['erase'] }),
    await service.withKey({ userId: 'anna', scopes: ['erase'] }),
  ];
  expect(
    await Promise.all(strangers.map(async ({ call }) => (await call('DELETE', `/holds/${hold.id}`)).status)),
  ).toEqual([404, 403]);
});
