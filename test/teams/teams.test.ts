import { describe, expect, it } from 'vitest';
import { DESK } from '../support/layers.js';
import { startTeam } from './team.js';

describe('a recall with a team', () => {
  it('merges both memories, and says whose each line is and who wrote it', async () => {
    const { service, research, analysis, reader } = await startTeam();
    await analysis.remember('The battery of the scooter swelled last week');
    await research.remember('Battery swelling is a known fault of the scooter', DESK);
    expect(await reader.history('scooter battery')).toHaveLength(1);

    service.embedder.heard.length = 0;
    const { memories, context } = await reader.recall('What happened with the scooter battery?', {
      team: 'desk',
      explain: true,
    });
    expect(memories.map(({ team, agent }) => `${team} ${agent}`).toSorted()).toEqual([
      'desk research',
      'undefined analysis',
    ]);
    expect(context).toContain(`(the user's, by analysis) user: "The battery`);
    expect(context).toContain('(team desk, by research) message: "Battery swelling');
    expect(service.embedder.heard).toHaveLength(1);
    for (const { score, explain } of memories)
      expect(Object.values<number>(explain).reduce((a, b) => a + b)).toBeCloseTo(score);
  });

  it("answers a question about the world from the team's facts, with no user or an unknown one", async () => {
    const { research, reader } = await startTeam();
    await research.state({ subject: 'sodium cells', predicate: 'energy_density', value: '160 Wh/kg' }, DESK);
    await research.state({ predicate: 'return_window', value: '30 days' }, DESK);
    for (const userId of [undefined, 'nobody']) {
      const ask = async (query: string) =>
        (await reader.recall(query, { team: 'desk', userId })).facts.map(
          ({ subject, value }) => `${subject} ${value}`,
        );
      expect([
        await ask('What is the energy density of sodium cells?'),
        await ask('What is the return window?'),
        await ask('What do you know about me?'),
      ]).toEqual([['sodium cells 160 Wh/kg'], ['team 30 days'], []]);
    }
    expect((await reader.recall('Thanks!', DESK)).route).toMatchObject({ intent: 'none', searched: [] });
  });

  it("hides from the embedder what either vault knows, and finds the team's people by name", async () => {
    const { service, research, reader } = await startTeam();
    await research.mask('Hello', { knownValues: ['zorvanna'] });
    const note = await research.remember('quellbrook signs the permits', {
      ...DESK,
      knownValues: ['quellbrook'],
    });
    const { memories } = await reader.recall('did zorvanna talk to quellbrook?', {
      team: 'desk',
      reveal: true,
    });
    expect([note.text, service.embedder.heard.at(-1), memories[0].text]).toEqual([
      '[TEAM_PERSON_1] signs the permits',
      'did [PERSON_1] talk to [TEAM_PERSON_1]?',
      'quellbrook signs the permits',
    ]);
  });
});

describe("a team's tokens", () => {
  it("stand beside a user's in a prompt, and only a key with a right in the team restores them", async () => {
    const { service, research } = await startTeam();
    expect(await research.mask('Ask depot@example.org', DESK)).toBe('Ask [TEAM_EMAIL_1]');
    const masked = await research.mask('From me@example.org to depot@example.org, cc [TEAM_EMAIL_1]', {
      team: 'desk',
    });
    expect([masked, await research.unmask(masked, { team: 'desk' }), await research.unmask(masked)]).toEqual([
      'From [EMAIL_1] to [TEAM_EMAIL_1], cc [TEAM_EMAIL_1]',
      'From me@example.org to depot@example.org, cc depot@example.org',
      'From me@example.org to [TEAM_EMAIL_1], cc [TEAM_EMAIL_1]',
    ]);
    expect((await research.remember('[TEAM_EMAIL_1] wrote to [EMAIL_1]', DESK)).text).toBe(
      '[TEAM_EMAIL_1] wrote to [EMAIL]',
    );
    expect(
      (
        await service.call('POST', '/mask', {
          userId: 'anna',
          text: 'x',
          knownValues: [{ type: 'TEAM_LEAD', value: 'x' }],
        })
      ).status,
    ).toBe(400);
  });
});
