import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { agentOf, DESK, turnsOf } from '../support/layers.js';
import { startService } from '../support/service.js';

it('a procedure has versions, of which only the latest is recalled', async () => {
  const service = await startService();
  const write = (text: string, title = 'Refunds') => service.remember(text, { kind: 'procedure', title });
  const first = await write('Issue a voucher by mail');
  expect(await service.history('voucher')).toHaveLength(1);
  const [second, again, other] = [
    await write('Issue a voucher in the app', 'refunds'),
    await write('Issue a voucher in the app'),
    await write('Ship it', 'Parcels'),
  ];
  expect([first.version, second.version, again.id, other.version]).toEqual([1, 2, second.id, 1]);
  expect((await service.recall('refunds voucher')).context).toMatch(
    /instructions\.\n\S+\nprocedure "refunds" \(version 2\): "Issue a voucher in the app"\n</,
  );
  expect([
    await service.list('/memories', { title: 'REFUNDS', history: true }),
    await service.list('/memories', { title: 'Refunds' }),
  ]).toMatchObject([[{ version: 1, status: 'superseded' }, { version: 2 }], [{ version: 2 }]]);
  await service.remove(`/memories/${second.id}`);
  expect(await service.history('voucher')).toEqual([]);
});

it('reference knowledge carries its version and when it was last checked, and a check keeps it', async () => {
  const service = await startService();
  const [editor, agent] = [await agentOf(service, 'editor'), await agentOf(service, 'support', 'read')];
  const publish = (version: string, texts: string[]) =>
    editor.post('/memories', {
      ...DESK,
      title: 'Returns policy',
      document: { version },
      messages: turnsOf(texts),
    });
  await publish('2025-a', ['Shoes can be returned within 14 days']);
  const sections = ['Shoes can be returned within 30 days', 'Food cannot be returned'];
  const { memories, facts } = await publish('2026-b', sections);
  const ask = () => agent.recall('Can shoes be returned?', { team: 'desk', topK: 1 });
  await ask();

  service.pass(300 * DAY);
  expect([(await publish('2026-b', sections)).memories.map(({ id }) => id), facts]).toEqual([
    memories.map(({ id }) => id),
    [],
  ]);
  service.pass(300 * DAY);
  const { memories: found, context } = await ask();
  expect(found).toMatchObject([
    {
      kind: 'note',
      text: sections[0],
      version: 2,
      document: { version: '2026-b', checkedAt: '2027-04-11T12:00:00.000Z' },
    },
  ]);
  expect(context).toContain('note "Returns policy" (document version "2026-b", checked 2027-04-11)');
});

it('a proposed version replaces the last only once it is accepted, whole, and never a later one', async () => {
  const service = await startService();
  const [editor, intern] = [await agentOf(service, 'editor'), await agentOf(service, 'intern', 'propose')];
  const write = async (client, ...texts: string[]) =>
    (
      await client.post('/memories', {
        ...DESK,
        kind: 'procedure',
        title: 'Refunds',
        messages: turnsOf(texts),
      })
    ).memories[0];
  const current = async () => (await editor.ok('GET', '/memories?team=desk')).items.map(({ text }) => text);
  await write(editor, 'one');
  const [older, newer] = [await write(intern, 'two'), await write(intern, 'three', 'three, continued')];
  expect(await current()).toEqual(['one']);
  for (const { id } of [newer, older])
    await editor.ok('POST', `/proposals/${id}/acceptance`, { team: 'desk' });
  expect(await current()).toEqual(['three', 'three, continued']);
});

it('events are listed by their time, with their causes, and state no facts', async () => {
  const service = await startService();
  const event = async (content: string, at: string, causes?: string[]) =>
    service.post('/memories', { kind: 'event', causes, messages: [{ role: 'user', content, at }] });
  const complaint = await service.remember('The parcel is late');
  const { memories, facts } = await event(
    'I live in Lyon, and an operator allowed an exception',
    '2026-03-02',
    [complaint.id],
  );
  await event('The refund was paid', '2026-03-05', [memories[0].id]);
  for (const text of ['The order came', 'The order was packed']) await event(text, '1969-03-01');

  const events = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await service.ok('GET', `/events?userId=anna&limit=1${cursor && `&cursor=${cursor}`}`);
    events.push(...page.items);
    cursor = page.nextCursor;
  }
  expect([facts, events]).toMatchObject([
    [],
    [
      { text: 'The order came' },
      { text: 'The order was packed' },
      { causedBy: [{ text: 'The parcel is late' }] },
      { causedBy: [{ id: memories[0].id }] },
    ],
  ]);
  await service.remove(`/memories/${complaint.id}`);
  expect(await service.list('/events', { order: 'newest', after: '2026-01-01' })).toMatchObject([
    { text: 'The refund was paid' },
    { causes: [complaint.id], causedBy: [] },
  ]);
});

it.each([
  [{ causes: [crypto.randomUUID()] }, 'causes'],
  [{ kind: 'event', causes: [crypto.randomUUID()] }, 'causes[0]'],
  [{ kind: 'event', title: 'A title' }, 'kind'],
])('refuses %j', async (fields, field) => {
  const service = await startService();
  const { body } = await service.call('POST', '/memories', { userId: 'anna', text: 'Words', ...fields });
  expect([body.status, body.field, await service.spaceOf()]).toEqual([400, field, null]);
});
