import { describe, expect, it } from 'vitest';
import { startService } from '../support/service.js';

describe('a fact never hides a later message', () => {
  it.each([['chat'], [undefined]])(
    'such as a correction that shares no word with it (session %s)',
    async (sessionId) => {
      const service = await startService();
      await service.remember('I live in Lyon', { sessionId });
      await service.remember('sorry, I meant Lille', { sessionId });
      const { facts, context } = await service.recall('Where do I live?', { topK: 1 });
      expect(facts).toMatchObject([{ value: 'Lyon' }]);
      expect(context).toContain('2026-06-15\nuser: "sorry, I meant Lille"');
    },
  );

  it('nor the rest of its own message', async () => {
    const service = await startService();
    await service.remember('I live in Lyon. No, Nice');
    expect((await service.recall('Where do I live?')).context).toContain('No, Nice');

    await service.remember('I live in Lyon. The spare key is under the flowerpot', { userId: 'ben' });
    service.pass(1000);
    await service.remember('I live in Lille', { userId: 'ben' });
    const { context } = await service.recall('Where do I live, and where is the spare key?', {
      userId: 'ben',
      intent: 'factual_recall',
    });
    expect(context).toMatch(/"Lille"[^]*\(outdated\) user: .*flowerpot/);
  });

  it('such as a mention of its value in another session, and not an earlier one', async () => {
    const service = await startService();
    const say = (content: string, at: string) =>
      service.post('/memories', { sessionId: at, messages: [{ role: 'user', content, at }] });
    await say('Lyon has good markets', '2026-01-01');
    await say('I live in Lyon', '2026-02-01');
    await say('Goodbye Lyon, hello seaside', '2026-05-01');
    const { context } = await service.recall('Where do I live?');
    expect([context.includes('2026-05-01\nuser: "Goodbye Lyon'), context.includes('markets')]).toEqual([
      true,
      false,
    ]);
  });
});

it.each([
  [{ sessionId: 'a' }, ['tea']],
  [{ tags: ['food'] }, ['figs']],
  [{ before: '2026-02-01' }, ['tea']],
  [{ agent: 'another' }, []],
  [{}, ['figs', 'tea']],
])('the filter %j narrows facts too', async (filter, values) => {
  const service = await startService();
  await service.post('/memories', {
    sessionId: 'a',
    messages: [{ role: 'user', content: 'I like tea', at: '2026-01-01' }],
  });
  await service.remember('I like figs', { sessionId: 'b', tags: ['food'] });
  const { facts } = await service.recall('What do I like?', { filter });
  expect(facts.map(({ value }) => value)).toEqual(values);
});
