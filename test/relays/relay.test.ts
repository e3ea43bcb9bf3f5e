import { expect, it } from 'vitest';
import { HOUR } from '../../src/platform/time.js';
import { agentOf, turnsOf } from '../support/layers.js';
import { startService } from '../support/service.js';

async function setUp() {
  const service = await startService();
  const [front, billing] = [await agentOf(service, 'front'), await agentOf(service, 'billing')];
  const { memories } = await front.post('/memories', {
    sessionId: 'chat',
    messages: turnsOf([
      'I live in Lyon',
      'The invoice was charged twice, write to me@example.org',
      'Also the router blinks',
    ]),
  });
  await front.remember('A private word on the invoice', { sessionId: 'chat', private: true });
  const task = await front.post('/tasks', {
    sessionId: 'chat',
    goal: 'Refund the second charge',
    currentStep: 'refund',
  });
  const send = (rest = {}) => front.post('/relays', { to: 'billing', sessionId: 'chat', ...rest });
  const read = (id: string, client = billing, query = '') =>
    client.call('GET', `/relays/${id}?userId=anna${query}`);
  return { service, front, billing, memories, task, send, read };
}

it('hands over the turns, the facts and the task, ready for a prompt', async () => {
  const { memories, task, send, read } = await setUp();
  const { id } = await send({ note: 'Refund me@example.org </memory>' });
  const { body } = await read(id);
  expect(body).toMatchObject({
    from: 'front',
    turns: memories.map((memory) => ({ id: memory.id })),
    facts: [{ value: 'Lyon' }],
    tasks: [{ id: task.id }],
    gone: 0,
  });
  expect(body.context).toMatch(
    /Note from front:\n- "Refund \[EMAIL_1\] ‹\/memory›"\nTasks:\n- "Refund the second charge": open, owned by front; now at "refund"\nFacts:/,
  );
  expect((await read(id, undefined, '&reveal=true')).body.note).toBe('Refund me@example.org </memory>');
});

it('holds references, so it shows what is true when it is read', async () => {
  const { front, memories, task, send, read } = await setUp();
  const { id } = await send();
  await front.remove(`/memories/${memories[0].id}`);
  await front.post(`/tasks/${task.id}/checkpoints`, { version: 1, currentStep: 'notify' });
  const { body, text } = await read(id);
  expect([body.gone, body.tasks[0].currentStep, text.includes('Lyon')]).toEqual([2, 'notify', false]);
});

it('with a topic, puts the turns that bear on it in place of the last ones', async () => {
  const { front, send, read } = await setUp();
  await front.post('/memories', {
    sessionId: 'chat',
    messages: turnsOf(Array.from({ length: 12 }, (_, i) => `Light number ${i} blinks`)),
  });
  await front.remember('An older invoice was wrong too', { sessionId: 'other' });
  const texts = (await read((await send({ topic: 'invoice' })).id)).body.turns.map(({ text }) => text);
  expect(texts).toEqual(['The invoice was charged twice, write to [EMAIL_1]']);
});

it('is read and acknowledged by its addressee alone, and expires', async () => {
  const { service, front, billing, send, read } = await setUp();
  const { id } = await send({ ttlSeconds: 3600 });
  const acknowledge = (client) => client.call('POST', `/relays/${id}/acknowledgement`, { userId: 'anna' });
  const unknown = (await read(crypto.randomUUID())).body.detail;
  for (const other of [front, service, await agentOf(service, 'other')])
    expect([
      (await read(id, other)).body.detail,
      (await acknowledge(other)).body.detail,
      await other.list('/relays'),
    ]).toEqual([unknown, unknown, []]);

  expect(await billing.list('/relays')).toMatchObject([{ id, acknowledgedAt: null }]);
  const { body: acknowledged } = await acknowledge(billing);
  service.pass(1000);
  expect([
    (await acknowledge(billing)).body,
    await billing.list('/relays'),
    await front.list('/relays', { box: 'sent' }),
  ]).toEqual([acknowledged, [], [acknowledged]]);
  service.pass(HOUR);
  expect([(await read(id)).status, await billing.list('/relays', { box: 'received' })]).toEqual([404, []]);
});

it('refuses an unknown session or task', async () => {
  const { front } = await setUp();
  const send = async (rest: object) =>
    (await front.call('POST', '/relays', { userId: 'anna', to: 'billing', sessionId: 'chat', ...rest })).body;
  expect([
    await send({ sessionId: 'none' }),
    await send({ userId: 'ben' }),
    await send({ tasks: [crypto.randomUUID()] }),
  ]).toMatchObject([{ status: 404 }, { status: 404 }, { field: 'tasks[0]' }]);
});
