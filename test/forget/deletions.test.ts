import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { startService } from '../support/service.js';

async function withHistory() {
  const service = await startService();
  const scopes = ['memory:write'];
  const [sales, support] = [
    await service.withKey({ agent: 'sales', scopes }),
    await service.withKey({ agent: 'support', scopes }),
  ];
  const say = (agent, content: string, at: string, rest: object) =>
    agent.post('/memories', { messages: [{ role: 'user', content, at }], ...rest });
  await say(sales, 'I live in Lyon', '2026-01-10', { sessionId: 'january', tags: ['move'] });
  await say(support, 'I work at Michelin', '2026-02-10', { sessionId: 'february' });
  await say(support, 'I still live in Lyon', '2026-03-10', { sessionId: 'march', tags: ['move'] });
  await sales.state({ predicate: 'plan', value: 'Gold' });
  await service.remember('I live in Lyon', { userId: 'ben', sessionId: 'january', tags: ['move'] });
  const left = async () => [
    (await service.list('/memories')).map(({ sessionId }) => sessionId).join(),
    (await service.list('/facts', { history: true })).map(({ value }) => value).join(),
  ];
  return { service, left };
}

const SELECTIONS = [
  [{ sessionId: 'february' }, 'january,march', 'Lyon,Gold'],
  [{ sessionId: 'january' }, 'february,march', 'Lyon,Michelin,Gold'],
  [{ tag: 'move' }, 'february', 'Michelin,Gold'],
  [{ agent: 'sales' }, 'february,march', 'Lyon,Michelin'],
  [{ after: '2026-02-10', before: '2026-03-10' }, 'january,march', 'Lyon,Gold'],
  [{ after: '2026-03-01' }, 'january,february', 'Lyon,Michelin'],
  [{ agent: 'support', tag: 'move' }, 'january,february', 'Lyon,Michelin,Gold'],
] as const;

it.each(SELECTIONS)('%j takes just what a dry run showed', async (selection, sessions, facts) => {
  const { service, left } = await withHistory();
  const before = await left();
  const preview = await service.post('/deletions', { ...selection, dryRun: true });
  expect([preview.status, await left()]).toEqual(['preview', before]);
  expect(await service.post('/deletions', selection)).toEqual({ ...preview, status: 'completed' });
  expect(await left()).toEqual([sessions, facts]);

  const space = (await service.spaceOf()).id;
  const { ledger, graph, vector } = service.stores;
  expect([
    await graph.count(space),
    await vector.count(space, await ledger.erasures.vectorIds(space)),
  ]).toEqual([facts, sessions].map((list) => list.split(',').length));
  expect(await service.list('/memories', { userId: 'ben' })).toHaveLength(1);
});

it.each(SELECTIONS)(
  '%j reaches the same facts after their messages have aged out',
  async (selection, _sessions, facts) => {
    const { service, left } = await withHistory();
    service.pass(400 * DAY);
    await service.sweep();
    await service.post('/deletions', selection);
    expect(await left()).toEqual(['', facts]);
  },
);

it('closes a deleted session for a day, so that a resent transcript does not bring it back', async () => {
  const { service } = await withHistory();
  const resend = async () =>
    (await service.call('POST', '/memories', { userId: 'anna', sessionId: 'march', text: 'Again' })).status;
  await service.post('/deletions', { sessionId: 'march', dryRun: true });
  expect(await resend()).toBe(201);
  await service.post('/deletions', { sessionId: 'march' });
  expect(await resend()).toBe(410);
  service.pass(DAY);
  expect(await resend()).toBe(201);
});

it.each(['zorvanna', '[PERSON_1]'])(
  'forgets the value %s in every spelling and field, also where it was written before it was known',
  async (value) => {
    const service = await startService();
    expect((await service.remember('the parcel is for zorvanna')).text).toContain('zorvanna');
    await service.remember('My name is Zorvanna');
    await service.remember('Something else', { metadata: { for: 'ZORVANNA' } });
    await service.state({ predicate: 'nickname', value: 'Zorvanna' });
    await service.mask('Zorvanna and me@example.org');
    await service.remember('Write to me@example.org');

    expect(await service.post('/deletions', { value })).toMatchObject({
      status: 'completed',
      memories: 3,
      tokens: expect.arrayContaining(['[PERSON_1]']),
    });
    expect(JSON.stringify(await service.export())).not.toMatch(/zorvanna/i);
    expect(await service.unmask('[PERSON_1] [EMAIL_1]')).toBe('[PERSON_1] me@example.org');
  },
);

it('forgets a value that was only ever masked', async () => {
  const service = await startService();
  await service.mask('Call +44 20 7946 0958');
  expect(await service.post('/deletions', { value: '020 7946 0958' })).toMatchObject({
    status: 'completed',
    tokens: ['[PHONE_1]'],
  });
  expect(
    (await service.stores.ledger.values.changedSince((await service.spaceOf()).id, 0))[0].value,
  ).toBeNull();
});

it('refuses what would delete more than was meant, or pass for done', async () => {
  const service = await startService();
  await service.remember('My name is Victor');
  const bodies = [{}, { after: '2026-02-01', before: '2026-01-01' }, { value: '12 rue Victor Hugo' }];
  const replies = await Promise.all(
    bodies.map((body) => service.call('POST', '/deletions', { userId: 'anna', ...body })),
  );
  expect([replies.map(({ status }) => status), await service.list('/memories')]).toMatchObject([
    [400, 400, 404],
    { length: 1 },
  ]);
});

it('says when the purge has to wait, and takes more than one commit holds', async () => {
  const service = await startService();
  const messages = Array.from({ length: 300 }, (_, i) => ({ role: 'user', content: `Note ${i}` }));
  for (const sessionId of ['one', 'two'])
    await service.post('/memories', { sessionId, messages, tags: ['bulk'] });
  service.down.add('vector');
  expect(await service.call('POST', '/deletions', { userId: 'anna', tag: 'bulk' })).toMatchObject({
    status: 202,
    body: { status: 'pending', memories: 600, others: 2 },
  });
  expect(await service.post('/deletions', { tag: 'bulk' })).toMatchObject({ status: 'pending', memories: 0 });
  service.pass(5000);
  expect([await service.list('/memories'), (await service.sweep()).behind]).toEqual([
    [],
    { records: 602, seconds: 5 },
  ]);
  service.down.clear();
  expect(await service.sweep()).toMatchObject({
    removed: { memories: 600 },
    behind: { records: 0, seconds: 0 },
  });
});
