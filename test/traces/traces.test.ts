import { expect, it } from 'vitest';
import { agentOf, DESK } from '../support/layers.js';
import { startService } from '../support/service.js';

const HASH = 'ab'.repeat(32);

it('one call says what was recalled, used and called, and what has become of it, with no content', async () => {
  const service = await startService();
  const agent = await agentOf(service, 'support');
  const [complaint, unrecalled] = [
    await agent.remember('The kettle leaks, write to me@example.org'),
    await agent.remember('Something else', { userId: 'anna', retention: 'transient' }),
  ];
  const policy = (text: string) => agent.remember(text, { ...DESK, kind: 'procedure', title: 'Kettles' });
  const procedure = await policy('Replace a kettle that leaks');
  const { traceId, memories } = await agent.recall('kettle leaks', {
    team: 'desk',
    intent: 'historical_context',
  });
  const used = [
    ...[complaint, procedure].map(({ id }) => ({
      id,
      revision: memories.find((found) => found.id === id).revision,
    })),
    unrecalled.id,
  ];
  await agent.post(`/traces/${traceId}/decisions`, {
    team: 'desk',
    mode: 'acted',
    used,
    tools: [{ name: 'ship_replacement', inputHash: HASH }],
  });

  await policy('Repair a kettle that leaks');
  await agent.remove(`/memories/${complaint.id}`);
  const { body, text } = await service.call('GET', `/traces/${traceId}`);
  expect(body).toMatchObject({
    steps: expect.arrayContaining([
      expect.objectContaining({ action: 'recall', agent: 'support', ids: [procedure.id] }),
    ]),
    decisions: [
      {
        agent: 'support',
        mode: 'acted',
        tools: [{ name: 'ship_replacement', inputHash: HASH }],
        used: [
          { id: complaint.id, kind: 'message', recalled: true, since: 'forgotten' },
          {
            id: procedure.id,
            version: 1,
            hash: expect.stringMatching(/^[\da-f]{64}$/),
            recalled: true,
            since: 'superseded',
          },
          { id: unrecalled.id, recalled: false, since: 'unchanged' },
        ],
      },
    ],
  });
  expect(text).not.toMatch(/kettle|EMAIL|anna/i);
});

it('takes no free text, and an unknown trace is a 404', async () => {
  const service = await startService();
  const url = `/traces/${'1'.repeat(32)}`;
  const fieldOf = async (body: object) =>
    (await service.call('POST', `${url}/decisions`, { userId: 'anna', mode: 'advised', ...body })).body.field;
  expect([
    await fieldOf({ used: ['what she said'] }),
    await fieldOf({ tools: [{ name: 'mail to her' }] }),
    await fieldOf({ outputHash: 'I told her so' }),
    (await service.call('GET', url)).status,
  ]).toEqual(['used[0]', 'tools[0].name', 'outputHash', 404]);
});

it('keeps the version of a procedure that was replaced before the decision was attached', async () => {
  const service = await startService();
  const write = (text: string) => service.remember(text, { kind: 'procedure', title: 'Kettles' });
  await write('Replace the kettle');
  const {
    traceId,
    memories: [{ id, revision }],
  } = await service.recall('kettle');
  await write('Repair the kettle');
  await service.post(`/traces/${traceId}/decisions`, {
    mode: 'advised',
    used: [{ id, revision }, crypto.randomUUID()],
  });
  expect((await service.ok('GET', `/traces/${traceId}`)).decisions[0].used).toMatchObject([
    { version: 1, revision, since: 'superseded' },
    { since: 'unknown' },
  ]);
});
