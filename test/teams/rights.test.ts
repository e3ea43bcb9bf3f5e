import { describe, expect, it } from 'vitest';
import { startService } from '../support/service.js';
import { startTeam } from './team.js';

describe('what is private', () => {
  it('is read, recalled, repeated and deleted by its agent alone', async () => {
    const { research, analysis } = await startTeam();
    const message = (content: string) => ({
      sessionId: 'chat',
      messages: [{ role: 'user', content, sourceId: 'm-1' }],
    });
    const { memories } = await research.post('/memories', {
      ...message('The diagnosis is confidential'),
      private: true,
    });
    await analysis.post('/memories', message('Quite another thing'));
    const url = `/memories/${memories[0].id}?userId=anna`;
    expect([
      await analysis.history('confidential diagnosis'),
      (await analysis.list('/memories', { limit: 1 }))[0].text,
    ]).toEqual([[], 'Quite another thing']);
    expect([(await analysis.call('GET', url)).status, (await analysis.call('DELETE', url)).status]).toEqual([
      404, 404,
    ]);
    expect((await research.recall('confidential diagnosis')).memories[0]).toMatchObject({
      id: memories[0].id,
      private: true,
    });
    expect(
      (await research.call('POST', '/memories', { team: 'desk', text: 'x', private: true })).body.field,
    ).toBe('private');
  });

  it("states private facts, which end nobody else's", async () => {
    const { research, analysis } = await startTeam();
    await analysis.remember('I live in Lyon');
    const { facts } = await research.post('/memories', { text: 'I live in Lille', private: true });
    await research.state({ predicate: 'lives_in', value: 'Nice' }, { private: true });
    const seenBy = async (client) =>
      (await client.list('/facts', { history: true })).map(({ value, status }) => `${value} ${status}`);
    expect([await seenBy(analysis), await seenBy(research)]).toEqual([
      ['Lyon current'],
      ['Lyon current', 'Lille superseded', 'Nice current'],
    ]);
    expect((await analysis.recall('Where do I live?')).facts).toMatchObject([{ value: 'Lyon' }]);
    expect(
      (await analysis.call('POST', `/facts/${facts[0].id}/retraction`, { userId: 'anna', reason: 'No' }))
        .status,
    ).toBe(404);
  });
});

it("a key's right to write can be narrowed to some layers", async () => {
  const service = await startService();
  const [memory, fact, task] = [
    await service.remember('Some words'),
    await service.state({ predicate: 'likes', value: 'tea' }),
    await service.post('/tasks', { goal: 'Go', owner: 'agent' }),
  ];
  const requests = {
    messages: [
      ['POST', '/memories', { text: 'I live in Lyon', sessionId: 's' }],
      ['POST', '/sessions/s/end', {}],
      ['POST', '/consolidations', {}],
      ['DELETE', `/memories/${memory.id}`],
    ],
    facts: [
      ['POST', '/facts', { facts: [{ predicate: 'plan', value: 'Gold' }] }],
      ['POST', `/facts/${fact.id}/retraction`, { reason: 'No' }],
      ['DELETE', `/facts/${fact.id}`],
    ],
    tasks: [
      ['POST', '/tasks', { goal: 'Go' }],
      ['POST', `/tasks/${task.id}/effects`, { key: 'k' }],
      ['DELETE', `/tasks/${task.id}`],
    ],
  };
  for (const granted of Object.keys(requests)) {
    const client = await service.withKey({ scopes: ['memory:write'], layers: [granted] });
    for (const [layer, calls] of Object.entries(requests)) {
      for (const [method, url, body] of calls as [string, string, object][]) {
        const { status } = await client.call(
          method,
          body ? url : `${url}?userId=anna`,
          body && { userId: 'anna', ...body },
        );
        expect([granted, url, status < 300 || status]).toEqual([granted, url, layer === granted || 403]);
      }
    }
  }
  expect(await service.list('/facts')).toMatchObject([{ value: 'Gold' }]);
});
