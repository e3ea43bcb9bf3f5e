import { describe, expect, it } from 'vitest';
import { DAY } from '../../src/domain/time.js';
import { ROOT_KEY } from '../support/client.js';
import { agentOf, DESK } from '../support/layers.js';
import { startService } from '../support/service.js';

async function setUp() {
  const service = await startService();
  const [research, analysis] = [await agentOf(service, 'research'), await agentOf(service, 'analysis')];
  return {
    service,
    research,
    analysis,
    reader: await agentOf(service, 'reader', 'read'),
    intern: await agentOf(service, 'intern', 'propose'),
  };
}

describe('a recall with a team', () => {
  it('merges both memories, and says whose each line is and who wrote it', async () => {
    const { service, research, analysis, reader } = await setUp();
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
    expect(context).toContain(`(the user's, by analysis) 2026-06-15 user said: "The battery`);
    expect(context).toContain('(team desk, by research) 2026-06-15 message: "Battery swelling');
    expect(service.embedder.heard).toHaveLength(1);
    for (const { score, explain } of memories)
      expect(Object.values<number>(explain).reduce((a, b) => a + b)).toBeCloseTo(score);
  });

  it("answers a question about the world from the team's facts, with no user or an unknown one", async () => {
    const { research, reader } = await setUp();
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
    const { service, research, reader } = await setUp();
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
    const { service, research } = await setUp();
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

describe('a record about a user', () => {
  const about = { userId: 'cust-4417', team: 'desk' };

  it('carries none of their identifiers, known before, new, or learnt later', async () => {
    const { service, research } = await setUp();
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

  it("is marked as another's in someone else's recall, and hidden from a key that is bound to someone else", async () => {
    const { service, research } = await setUp();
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
    const { research, analysis } = await setUp();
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
    const { research } = await setUp();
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
    const { service, research } = await setUp();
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
    const { service, research } = await setUp();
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
    const { research } = await setUp();
    const { memories, facts } = await research.post('/memories', { ...about, text: 'I live in Lyon' });
    const reply = await research.call('POST', '/facts', {
      team: 'desk',
      facts: [{ predicate: 'market', value: 'Lyon', sources: [memories[0].id] }],
    });
    expect([facts, reply.body.field]).toEqual([[], 'facts[0].sources[0]']);
  });
});

describe('a proposal', () => {
  it('waits, unseen and unembedded, until a writer accepts it', async () => {
    const { service, research, intern, reader } = await setUp();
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
    const { research, intern } = await setUp();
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
    const { service, research, intern } = await setUp();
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

describe('what is private', () => {
  it('is read, recalled, repeated and deleted by its agent alone', async () => {
    const { research, analysis } = await setUp();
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
    const { research, analysis } = await setUp();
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
