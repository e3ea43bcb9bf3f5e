import { describe, expect, it } from 'vitest';
import { ROOT_KEY } from '../support/client.js';
import { agentOf, DESK } from '../support/layers.js';
import { startTeam } from './team.js';

describe('a record about a user', () => {
  const about = { userId: 'cust-4417', team: 'desk' };

  it('carries none of their identifiers, known before, new, or learnt later', async () => {
    const { service, research } = await startTeam();
    await research.mask('Write to me@example.org', { userId: about.userId, knownValues: ['zorvanna'] });
    const { id, text, tags } = await research.remember(
      'cust-4417 (zorvanna, [EMAIL_1], +44 20 7946 0958) and quellbrook want a refund',
      { ...about, tags: ['me@example.org'] },
    );
    expect([text, tags]).toEqual([
      '[ID] ([PERSON], [EMAIL], [PHONE]) and quellbrook want a refund',
      ['[EMAIL]'],
    ]);
    await research.mask('Hello', { userId: about.userId, knownValues: ['quellbrook'] });
    expect((await research.ok('GET', `/memories/${id}?team=desk&reveal=true`)).text).toBe(
      '[ID] ([PERSON], [EMAIL], [PHONE]) and [PERSON] want a refund',
    );
    expect([await research.mask('+44 20 7946 0000', DESK), service.embedder.heard.join()]).toEqual([
      '[TEAM_PHONE_1]',
      expect.not.stringMatching(/4417|zorv|@/),
    ]);
  });

  it('has its session closed by their erasure, though nothing else was written in it', async () => {
    const { service, research } = await startTeam();
    const finding = { ...about, sessionId: 'call-1', text: 'Wants the refund as a voucher' };
    await research.ok('POST', '/memories', finding);
    await service.ok('POST', '/erasures', { userId: about.userId });
    expect((await research.call('POST', '/memories', finding)).status).toBe(410);
  });

  it("is marked as another's in someone else's recall, and hidden from a key that is bound to someone else", async () => {
    const { service, research } = await startTeam();
    await research.remember('Wants the refund as a voucher', about);
    await research.state({ predicate: 'plan', value: 'Gold' }, about);
    await research.state({ predicate: 'plan', value: 'Basic' }, { team: 'desk' });
    const ask = (userId: string, query: string) => research.recall(query, { team: 'desk', userId });
    expect([
      (await ask(about.userId, 'refund voucher')).context,
      (await ask('anna', 'refund voucher')).context,
    ]).toEqual([
      expect.stringContaining('by research, about this user'),
      expect.stringContaining('by research, about another user'),
    ]);
    expect([
      (await ask(about.userId, 'What is my plan?')).facts,
      (await ask('anna', 'What is my plan?')).facts,
    ]).toMatchObject([[{ value: 'Gold', status: 'current' }], [{ value: 'Basic', status: 'current' }]]);
    expect([
      await research.list('/facts', { team: 'desk' }),
      await research.list('/facts', { team: 'desk', userId: 'nobody' }),
    ]).toMatchObject([[{ value: 'Basic' }], []]);
    expect(
      await (await agentOf(service, 'app', 'read', { userId: 'anna' })).history('refund voucher', DESK),
    ).toEqual([]);
  });

  it('keeps apart values, titles and steps that read the same once masked', async () => {
    const { research, analysis } = await startTeam();
    const state = (client, value: string) => client.state({ predicate: 'contact', value }, about);
    const [first, same, other] = [
      await state(research, 'one@example.org'),
      await state(analysis, 'ONE@example.org'),
      await state(await agentOf(research.as(ROOT_KEY), 'third'), 'two@example.org'),
    ];
    const note = (title: string) => research.remember(`A call`, { ...about, title });
    await note('With one@example.org');
    expect([
      same.id,
      other.status,
      (await note('With two@example.org')).id === (await note('With one@example.org')).id,
    ]).toEqual([first.id, 'disputed', false]);

    const { id } = await research.post('/tasks', {
      ...about,
      goal: 'Write',
      currentStep: 'mail one@example.org',
    });
    const act = (action: string, body = {}) => research.post(`/tasks/${id}/${action}`, { ...about, ...body });
    await act('effects', { key: 'k' });
    await act('outcomes', { key: 'k', status: 'confirmed' });
    await act('checkpoints', { version: 1, currentStep: 'mail two@example.org' });
    expect((await act('resumption')).safeToRepeat).toBe(true);
  });

  it("shows neither the user's id nor the caller's ids for them to a request that does not name the user", async () => {
    const { research } = await startTeam();
    const { id } = await research.post('/tasks', { ...about, sessionId: 'cust-4417:1', goal: 'Refund' });
    await research.post('/memories', {
      ...about,
      sessionId: 'cust-4417:1',
      messages: [{ role: 'user', content: 'Words', sourceId: 'cust-4417:2' }],
    });
    expect(
      (
        await research.post(`/tasks/${id}/checkpoints`, {
          ...DESK,
          version: 1,
          goal: 'Refund for cust-4417.',
        })
      ).goal,
    ).toBe('Refund for [ID].');
    expect(
      (await research.call('GET', '/memories?team=desk')).text +
        (await research.call('GET', '/tasks?team=desk')).text,
    ).not.toContain('cust-');
    expect(await research.list('/memories', about)).toMatchObject([{ sessionId: 'cust-4417:1' }]);
  });

  it('goes with a value that it held before that was known', async () => {
    const { service, research } = await startTeam();
    await research.remember('spoke to zorblax', about);
    await research.mask('Hello', { userId: about.userId, knownValues: ['zorblax'] });
    expect(await service.post('/deletions', { userId: about.userId, value: 'zorblax' })).toMatchObject({
      status: 'completed',
      memories: 1,
      tokens: ['[PERSON_1]'],
    });
    expect(await research.list('/memories', about)).toEqual([]);
  });

  it('is all that a key which is bound to the user can change in the team', async () => {
    const { service, research } = await startTeam();
    const bound = await agentOf(service, 'app', 'write', { userId: 'anna' });
    const notes = [
      await research.remember('The policy', DESK),
      await research.remember('Her wish', { team: 'desk' }),
    ];
    const statuses = await Promise.all(
      notes.map(async ({ id }) => (await bound.call('DELETE', `/memories/${id}?team=desk`)).status),
    );
    expect(statuses).toEqual([404, 204]);
  });

  it("supports no fact of the team's own, and states none by itself", async () => {
    const { research } = await startTeam();
    const { memories, facts } = await research.post('/memories', { ...about, text: 'I live in Lyon' });
    const reply = await research.call('POST', '/facts', {
      team: 'desk',
      facts: [{ predicate: 'market', value: 'Lyon', sources: [memories[0].id] }],
    });
    expect([facts, reply.body.field]).toEqual([[], 'facts[0].sources[0]']);
  });
});
