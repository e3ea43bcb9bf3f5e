import { describe, expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { agentOf, DESK } from '../support/layers.js';
import { startTeam } from './team.js';

describe('a proposal', () => {
  it('waits, unseen and unembedded, until a writer accepts it', async () => {
    const { service, research, intern, reader } = await startTeam();
    const { id, status } = await intern.remember('Sodium cells tolerate frost', DESK);
    const decide = async (client, verdict: string) =>
      (await client.call('POST', `/proposals/${id}/${verdict}`, { team: 'desk' })).status;
    expect([
      status,
      service.embedder.heard,
      (await reader.call('GET', `/memories/${id}?team=desk`)).status,
    ]).toEqual(['proposed', [], 404]);
    expect([
      await reader.history('sodium frost', DESK),
      await decide(intern, 'acceptance'),
      (await reader.call('POST', '/memories', { ...DESK, text: 'x' })).status,
    ]).toEqual([[], 403, 403]);

    const proposalsOf = async (client) => (await client.ok('GET', '/proposals?team=desk')).items.length;
    expect([
      await proposalsOf(research),
      await proposalsOf(intern),
      await proposalsOf(await agentOf(service, 'other', 'propose')),
    ]).toEqual([1, 1, 0]);
    expect([
      await decide(research, 'acceptance'),
      await decide(research, 'acceptance'),
      await decide(research, 'rejection'),
    ]).toEqual([200, 404, 404]);
    expect(await reader.recall('sodium frost', DESK)).toMatchObject({
      memories: [{ id, agent: 'intern' }],
      degraded: [],
    });
    expect(service.embedder.heard).toContain('Sodium cells tolerate frost');
  });

  it('takes no source id from a writer', async () => {
    const { research, intern } = await startTeam();
    const send = async (client) =>
      (
        await client.post('/memories', {
          ...DESK,
          messages: [{ role: 'user', content: 'A finding', sourceId: 'page-1' }],
        })
      ).memories[0];
    const [proposed, written] = [await send(intern), await send(research)];
    expect([written.status, (await send(intern)).id]).toEqual([undefined, proposed.id]);
  });

  it('of a fact touches nothing until it is accepted, and then confirms, or is disputed', async () => {
    const { service, research, intern } = await startTeam();
    const state = (client, value: string) =>
      client.state({ subject: 'depot', predicate: 'city', value }, DESK);
    const standing = await state(research, 'Lyon');
    const [same, other, rejected] = [
      await state(intern, 'Lyon'),
      await state(intern, 'Lille'),
      await state(intern, 'Nice'),
    ];
    const listed = async () =>
      (await research.ok('GET', '/facts?team=desk&history=true')).items.map(
        ({ value, status }) => `${value} ${status}`,
      );
    expect([other.status, await listed()]).toEqual(['proposed', ['Lyon current']]);

    const accept = async ({ id }) =>
      (await research.ok('POST', `/proposals/${id}/acceptance`, { team: 'desk' })).facts;
    expect([await accept(same), await accept(other)]).toMatchObject([
      [{ id: standing.id }],
      [{ id: other.id, agent: 'intern', expiresAt: null }],
    ]);
    await research.ok('POST', `/proposals/${rejected.id}/rejection`, { team: 'desk' });
    expect([await listed(), (await research.ok('GET', '/proposals?team=desk')).items]).toEqual([
      ['Lyon disputed', 'Lille disputed'],
      [],
    ]);
    await state(intern, 'Nancy');
    service.pass(90 * DAY);
    expect((await research.ok('GET', '/proposals?team=desk')).items).toEqual([]);
  });
});
