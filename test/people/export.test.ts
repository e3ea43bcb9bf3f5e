import { expect, it } from 'vitest';
import { systemCaller } from '../../src/auth/permissions.js';
import { ExportLine } from '../../src/contract/compliance/export.js';
import { exportUser } from '../../src/people/export.js';
import { startService } from '../support/service.js';

const ofType = (lines, wanted: string) => lines.filter(({ type }) => type === wanted);

it('holds all that is known of one user, restored, with sources and retention, in its documented form', async () => {
  const service = await startService();
  const message = {
    role: 'user',
    name: 'Anna Keller',
    content: 'I live in Lyon, write to me@example.org',
    sourceId: 'm-1',
  };
  const { memories } = await service.post('/memories', {
    sessionId: 'chat',
    messages: [message],
    tags: ['move'],
    metadata: { cc: 'me@example.org' },
  });
  await service.mask('Call +44 20 7946 0958');
  await service.remember('A brief word to gone@example.org', { ttlSeconds: 1 });
  await service.remember('Something of his own', { userId: 'ben' });
  service.pass(1000);
  await service.state({ predicate: 'lives_in', value: 'Lille' });

  const { headers, body: lines } = await service.call('GET', '/export?userId=anna');
  expect([headers['content-type'], lines.map((line) => ExportLine.parse(line))]).toEqual([
    expect.stringContaining('x-ndjson'),
    lines,
  ]);
  expect([lines[0], lines.at(-1)]).toMatchObject([
    { version: 1, userId: 'anna', retentionDays: { episode: 90 } },
    { lines: lines.length - 1 },
  ]);
  expect(ofType(lines, 'memory')).toMatchObject([
    {
      text: message.content,
      name: 'Anna Keller',
      sessionId: 'chat',
      tags: ['move'],
      metadata: { cc: 'me@example.org' },
      retention: 'episode',
      explicitExpiry: false,
    },
  ]);
  expect(ofType(lines, 'fact')).toMatchObject([
    {
      value: 'Lyon',
      status: 'superseded',
      standalone: false,
      sources: [{ memoryId: memories[0].id, sourceId: 'm-1' }],
    },
    { value: 'Lille', status: 'current', standalone: true },
  ]);
  expect(
    Object.fromEntries(ofType(lines, 'value').map(({ value, keptUntil }) => [value, keptUntil])),
  ).toEqual({
    'Anna Keller': null,
    'me@example.org': null,
    '+44 20 7946 0958': '2026-07-15T12:00:00.000Z',
  });
  expect(ofType(lines, 'audit').map(({ action }) => action)).toEqual([
    'memory.write',
    'mask',
    'memory.write',
    'fact.write',
    'export',
  ]);
});

it('is enough to write the same memory again elsewhere', async () => {
  const [from, to] = [await startService(), await startService()];
  await from.post('/memories', {
    sessionId: 'chat',
    knownValues: ['zorvanna'],
    messages: ['I live in Lyon', 'the parcel is for zorvanna', 'I moved to Lille'].map((content, i) => ({
      role: 'user',
      content,
      sourceId: `m-${i}`,
      at: `2026-0${i + 1}-01`,
    })),
  });
  const lines = await from.export();
  const knownValues = ofType(lines, 'value').map(({ valueType: type, value }) => ({ type, value }));
  for (const { sessionId, retention, role, text: content, at, sourceId } of ofType(lines, 'memory'))
    await to.post('/memories', {
      sessionId,
      retention,
      knownValues,
      messages: [{ role, content, at, sourceId }],
    });
  const held = async (service) => [
    (await service.list('/memories')).map(({ text, at, expiresAt }) => [text, at, expiresAt]),
    (await service.list('/facts', { history: true })).map(({ value, validFrom, validUntil }) => [
      value,
      validFrom,
      validUntil,
    ]),
  ];
  expect(await held(to)).toEqual(await held(from));
});

it('is read a page at a time, and breaks off with no end line when the user is erased meanwhile', async () => {
  const service = await startService();
  await service.post('/memories', {
    messages: Array.from({ length: 450 }, (_, i) => ({ role: 'user', content: `Note ${i}` })),
  });
  expect(ofType(await service.export(), 'memory')).toHaveLength(450);

  const file = await exportUser(service.services, systemCaller('cli', 'default'), {
    userId: 'anna',
    format: 'jsonl',
  });
  const pieces = file.text[Symbol.asyncIterator]();
  await pieces.next();
  expect((await pieces.next()).value.match(/\n/g)).toHaveLength(200);
  service.down.add('graph');
  await service.post('/erasures', {});
  await expect(pieces.next()).rejects.toThrow('erased during the export');
  expect((await service.export()).map(({ type }) => type)).toEqual(['header', 'end']);
});
