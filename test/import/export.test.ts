import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { startService } from '../support/service.js';
import { importInto, jsonLines } from './support.js';

async function lived() {
  const service = await startService();
  const say = (content: string, sourceId?: string, rest = {}) =>
    service.post('/memories', {
      sessionId: 'chat',
      messages: [{ role: 'user', name: 'Anna Keller', content, sourceId }],
      ...rest,
    });
  await say('I work at Globex', 'aged', { sessionId: 'old' });
  service.pass(91 * DAY);
  await service.sweep();
  await say('I live in Lyon, write to anna@example.org', 'm-1', {
    tags: ['move'],
    metadata: { cc: 'anna@example.org' },
    knownValues: [{ type: 'ID', value: 'blue heron' }],
  });
  service.pass(DAY);
  const { memories, facts } = await say('I moved to Lille. My dog is called Rex. I am the blue heron.');
  await say('I like jazz', 'm-3', { ttlSeconds: 3600 });
  const crm = await service.withKey({ agent: 'crm', scopes: ['memory:read', 'memory:write'] });
  await crm.remember('I live in Oslo', { private: true });
  await crm.state({ predicate: 'plan', value: 'basic', authoritative: true, validFrom: '2025-01-01' });
  await crm.state({ predicate: 'plan', value: 'pro', authoritative: true, validFrom: '2027-01-01' });
  const wrong = await service.state({ predicate: 'shoe_size', value: 38, confidence: 0.5 });
  await service.post(`/facts/${wrong.id}/retraction`, { reason: 'Anna Keller says no' });
  await service.remember('The van arrived', { kind: 'event', causes: [memories[0].id, facts[0].id] });
  for (const text of ['Unplug it', 'Unplug it and wait', 'Unplug it'])
    await service.remember(text, { kind: 'procedure', title: 'Reset', document: { version: '1' } });
  await service.remember('A finding about her', { team: 'desk' });
  return service;
}

/** Records without what a new write gives them, and with each id replaced by what it stands for. */
function essenceOf(lines) {
  const own = lines.filter(({ type, team }) => ['memory', 'fact', 'value'].includes(type) && !team);
  const names = new Map(own.map(({ id, text, value }) => [id, text ?? value]));
  const kept = own.map(({ createdAt: _created, keptUntil: _kept, token: _token, expiresAt, ...line }) =>
    JSON.stringify({ ...line, expiresAt: line.explicitExpiry ? expiresAt : undefined }, (key, value) =>
      key === 'sourceId' && value?.startsWith('import:')
        ? null
        : typeof value === 'string'
          ? (names.get(value) ?? value)
          : value,
    ),
  );
  return kept.toSorted((a, b) => a.localeCompare(b)).map((line) => JSON.parse(line));
}

it('gives back what was exported, counts what it leaves out, and stores nothing twice', async () => {
  const source = await lived();
  const lines = await source.export();
  const count = (wanted: string) => lines.filter(({ type, team }) => type === wanted && !team).length;
  const all = { memory: count('memory'), fact: count('fact'), value: count('value') };
  const target = await startService({ time: source.time });

  expect(await importInto(target, jsonLines(lines), { dryRun: true })).toMatchObject({ imported: all });
  expect(await importInto(target, jsonLines(lines))).toMatchObject({
    imported: all,
    skipped: { 'team memory': 1, audit: count('audit') },
    rejected: 0,
  });
  expect(essenceOf(await target.export())).toEqual(essenceOf(lines));
  expect(target.embedder.heard.join()).not.toMatch(/heron|example\.org/);
  expect((await target.recall('Where do I live?')).facts).toMatchObject([{ value: 'Lille' }]);

  for (const [service, dryRun] of [
    [target, true],
    [target, false],
    [source, false],
  ] as const) {
    const { imported, existing } = await importInto(service, jsonLines(lines), { dryRun });
    expect([imported, existing]).toEqual([{}, all]);
    expect(essenceOf(await service.export())).toEqual(essenceOf(lines));
  }

  const [first] = await target.list('/memories');
  await target.remove(`/memories/${first.id}`);
  expect((await target.list('/facts', { history: 'true' })).map(({ value }) => value)).not.toContain('Lyon');
});

it('brings back neither an erased session, nor its facts, nor what has expired since', async () => {
  const service = await startService();
  await service.remember('I live in Lyon', { sessionId: 'chat' });
  await service.remember('I like jazz', { ttlSeconds: 60 });
  const file = jsonLines(await service.export());
  await service.post('/deletions', { sessionId: 'chat' });
  service.pass(60_000);
  expect(await importInto(service, file)).toMatchObject({
    skipped: { 'expired memory': 1, 'expired fact': 1 },
    problems: [
      { reason: expect.stringContaining('session was erased') },
      { reason: 'none of its sources was imported' },
    ],
  });
  expect([await service.list('/memories'), await service.list('/facts')]).toEqual([[], []]);

  await service.state({ predicate: 'lives_in', value: 'Oslo' }, { userId: 'ben' });
  await importInto(service, file, { user: 'ben' });
  expect(await service.list('/facts', { userId: 'ben', history: 'true' })).toMatchObject([
    { value: 'Oslo', status: 'current' },
    { value: 'Lyon', status: 'superseded' },
  ]);
});

it("keeps a session's summary, as a note", async () => {
  const service = await startService();
  await service.remember('The router in the attic drops the line', {
    sessionId: 'chat',
    retention: 'transient',
  });
  service.pass(8 * DAY);
  await service.sweep();
  const [{ kind, text }] = await service.list('/memories');
  await importInto(service, jsonLines(await service.export()), { user: 'ben' });
  expect([kind, await service.list('/memories', { userId: 'ben' })]).toMatchObject([
    'summary',
    [{ kind: 'note', text, sessionId: 'chat' }],
  ]);
});

it('refuses an export that is not whole or is too new, and reports a damaged line', async () => {
  const service = await startService();
  await service.remember('I live in Lyon');
  const [header, ...rest] = await service.export();
  for (const [lines, message] of [
    [[header, ...rest.slice(0, -1)], /broken off/],
    [[header, ...rest.slice(1)], /written with \d+ lines/],
    [[header, ...rest, header], /more follows/],
    [[{ ...header, version: 2 }, ...rest], /line 1: .*version 2/],
    [[{ ...header, beingErased: true }, ...rest], /being erased/],
    [[{ ...header, userId: null }, ...rest], /--user/],
  ] as const)
    await expect(importInto(service, jsonLines([...lines]))).rejects.toThrow(message);
  const damaged = jsonLines([header, { ...rest[0], text: 7 }, ...rest.slice(1)]);
  expect((await importInto(service, damaged)).problems).toMatchObject([
    { line: 2, reason: 'text: must be a string' },
  ]);
});
