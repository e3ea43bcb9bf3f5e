import { expect, it } from 'vitest';
import { startService } from '../support/service.js';

const SECRET = 'marmalade';

it('a key that may only write is shown nothing that was stored before', async () => {
  const service = await startService();
  const writer = await service.withKey({ agent: 'writer', scopes: ['memory:write'] });
  const said = { role: 'user', content: 'I live in Lyon', sourceId: 'one' };
  await service.post('/memories', {
    messages: [said, { ...said, sourceId: SECRET }],
    tags: [SECRET],
    metadata: { note: SECRET },
  });
  const fact = await service.state({ predicate: `${SECRET}_jar`, value: SECRET });
  const progress = { goal: SECRET, currentStep: SECRET, completedSteps: [SECRET], state: { note: SECRET } };
  const { id } = await service.post('/tasks', { ...progress, sessionId: SECRET, owner: 'writer' });
  await service.post(`/tasks/${id}/effects`, { key: SECRET });
  await service.post(`/tasks/${id}/outcomes`, { key: SECRET, status: 'confirmed', result: SECRET });

  const replies = [
    await writer.post('/memories', { messages: [said] }),
    await writer.post('/memories', { text: 'I live in Lyon' }),
    await writer.state({ predicate: 'lives_in', value: 'Lyon' }),
    await writer.post(`/facts/${fact.id}/retraction`, { reason: 'wrong' }),
    await writer.post(`/tasks/${id}/effects`, { key: 'mine' }),
    await writer.post(`/tasks/${id}/outcomes`, { key: 'mine', status: 'confirmed' }),
    await writer.post(`/tasks/${id}/checkpoints`, { version: 1, status: 'completed' }),
  ];
  expect(replies.filter((reply) => JSON.stringify(reply).includes(SECRET))).toEqual([]);
  // It still gets what it sent, and what it needs to go on.
  expect(replies).toMatchObject([
    { memories: [{ text: 'I live in Lyon' }] },
    { facts: [{ value: 'Lyon' }] },
    { value: 'Lyon' },
    { id: fact.id, status: 'retracted' },
    { effects: [{ key: 'mine', attempt: 1 }] },
    { effects: [{ status: 'confirmed' }] },
    { version: 2, status: 'completed' },
  ]);
});

it('nor by sending again what another key of the same agent stored, or by correcting it', async () => {
  const service = await startService();
  const full = await service.withKey({ agent: 'app', scopes: ['memory:read', 'memory:write'] });
  const writer = await service.withKey({ agent: 'app', scopes: ['memory:write'] });
  const note = { kind: 'note', title: 'Terms', text: 'Hello' };
  const messages = [{ role: 'user', content: 'My sister lives in Lyon', sourceId: 'one' }];
  await full.post('/memories', { ...note, document: { version: SECRET } });
  await full.post('/memories', { sessionId: 'chat', messages, tags: [SECRET], metadata: { note: SECRET } });

  const replies = [
    await writer.post('/memories', note),
    await writer.post('/memories', { sessionId: 'chat', messages }),
    await writer.post('/memories', { sessionId: 'chat', text: 'sorry, I meant Lille', tags: ['own'] }),
  ];
  expect(JSON.stringify(replies)).not.toMatch(new RegExp(`${SECRET}|lives_in`));
  expect(replies[2].memories).toMatchObject([{ tags: ['own'] }]);
});

it('nor by repeating the request that began a task', async () => {
  const service = await startService();
  const writer = await service.withKey({ scopes: ['memory:write'] });
  const begin = async () =>
    (await writer.call('POST', '/tasks', { userId: 'anna', goal: 'own' }, { 'idempotency-key': 'once' }))
      .body;
  const { id, goal } = await begin();
  await service.post(`/tasks/${id}/checkpoints`, { version: 1, goal: SECRET });
  expect([goal, await begin()]).toMatchObject(['own', { version: 2, goal: '' }]);
});
