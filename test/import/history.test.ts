import { readdirSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import type { Entry } from '../../src/import/entry.js';
import { inBatches } from '../../src/import/batches.js';
import { fileWith, fingerprintOf, temporaryFolder } from '../support/files.js';
import { runCommand } from '../support/process.js';
import { startService } from '../support/service.js';
import { importInto, jsonLines } from './support.js';

const CHAT = `userId,sessionId,role,text
anna,s,user,"I live in Lyon, write to anna@example.org"
ben,s,user,yes
anna,s,user,yes
anna,s,user,yes
`;

it('masks, embeds and reads facts, keeps a repeated message, and stores nothing twice', async () => {
  const service = await startService();
  expect(await importInto(service, CHAT)).toMatchObject({
    imported: { memory: 4 },
    rejected: 0,
    pending: null,
  });
  const stored = await service.list('/memories');
  expect(stored.map(({ text }) => text)).toEqual(['I live in Lyon, write to [EMAIL_1]', 'yes', 'yes']);
  expect(new Set(service.embedder.heard)).toEqual(new Set([stored[0].text, 'yes']));
  expect(await service.list('/facts')).toMatchObject([
    { value: 'Lyon', sources: [{ sourceId: stored[0].sourceId }] },
  ]);

  const longer = CHAT.replace('\n', '\nanna,s,assistant,Where do you live?\n') + 'anna,s,user,yes\n';
  const outcome = { imported: { memory: 2 }, existing: { memory: 4 } };
  expect(await importInto(service, longer, { dryRun: true })).toMatchObject(outcome);
  expect(await service.list('/memories')).toEqual(stored);
  expect(await importInto(service, longer)).toMatchObject(outcome);
  expect(await service.list('/memories')).toHaveLength(5);
});

it("makes ids that cannot be worked out without the installation's keys", async () => {
  const ids = [];
  for (const service of [await startService(), await startService()]) {
    await importInto(service, CHAT);
    ids.push(...(await service.list('/memories')).map(({ sourceId }) => sourceId));
  }
  expect(new Set(ids).size).toBe(6);
});

it("takes mem0's memories and OpenAI's messages", async () => {
  const service = await startService();
  const results = [
    {
      id: 'm-1',
      memory: 'Is vegetarian',
      user_id: 'anna',
      agent_id: 'chef',
      run_id: null,
      categories: ['food'],
      metadata: { app: 'web' },
      created_at: '2026-03-02T02:00:00.000123-08:00',
    },
    { memory: 'Was on a diet', user_id: 'anna', metadata: null, expiration_date: '2026-01-01' },
  ];
  expect(await importInto(service, JSON.stringify({ results }))).toMatchObject({
    skipped: { 'expired memory': 1 },
  });
  const messages = [
    { role: 'user', content: [{ type: 'image_url', image_url: { url: 'x' } }] },
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: 'c', function: { name: 'look', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: 'c', content: [{ type: 'text', text: 'a router' }] },
  ];
  expect(await importInto(service, jsonLines([{ messages }]), { user: 'anna', session: 's' })).toMatchObject({
    imported: { memory: 2 },
    skipped: { 'media message': 1 },
  });
  expect(await service.list('/memories')).toMatchObject([
    {
      kind: 'note',
      text: 'Is vegetarian',
      sourceId: 'm-1',
      agent: 'chef',
      tags: ['food'],
      metadata: { app: 'web' },
      at: '2026-03-02T10:00:00.000Z',
      retention: 'decision',
    },
    { role: 'assistant', text: 'look({})', sessionId: 's', agent: 'import' },
    { role: 'tool', text: 'a router' },
  ]);
});

it('settles the order of day and month by a flag, or by the clear dates of the file', async () => {
  const service = await startService();
  await importInto(service, 'userId,text,at\nanna,a,03/04/2026 10:00', {
    dateOrder: 'mdy',
    timeZone: 'Europe/Moscow',
  });
  const { notes } = await importInto(service, 'userId,text,at\nanna,b,03/04/2026\nanna,c,25/04/2026');
  expect(notes).toContainEqual(expect.stringContaining('day first'));
  expect((await service.list('/memories')).map(({ at }) => at.slice(0, 13))).toEqual([
    '2026-03-04T07',
    '2026-04-03T00',
    '2026-04-25T00',
  ]);
});

it('rejects only the rows at fault: a taken id, a suppressed user, an erased session', async () => {
  const service = await startService();
  await service.post('/memories', { messages: [{ role: 'user', content: 'first', sourceId: '2' }] });
  await service.remember('gone', { sessionId: 'closed' });
  await service.post('/deletions', { sessionId: 'closed' });
  await service.post('/erasures', { userId: 'ben', suppress: true });
  const file =
    'user,session,id,text\nanna,,1,one\nanna,,2,two\nben,,1,one\nanna,closed,1,one\nanna,,3,three\nanna,,3,three';
  const closed = [
    { line: 4, reason: expect.stringContaining('suppress') },
    { line: 5, reason: expect.stringContaining('session was erased') },
  ];
  expect((await importInto(service, file, { dryRun: true })).problems).toMatchObject(closed);
  expect(await importInto(service, file)).toMatchObject({
    imported: { memory: 2 },
    existing: { memory: 1 },
    problems: [{ line: 3, reason: 'sourceId: already holds another text in this session' }, ...closed],
  });
  expect((await service.list('/memories')).map(({ text }) => text)).toEqual(['first', 'one', 'three']);
});

it('says so when the embedder is down or the ledger fails, and another run completes the work', async () => {
  const service = await startService();
  const file = `userId,text\n${Array.from({ length: 12 }, (_, i) => `u${i},The router ${i} drops the line`).join('\n')}`;
  service.embedder.down = true;
  expect(await importInto(service, file.split('\n').slice(0, 3).join('\n'))).toMatchObject({
    imported: { memory: 2 },
    pending: 'The fake embedder is down.',
  });
  service.embedder.down = false;
  service.down.add('ledger');
  expect((await importInto(service, file)).stopped).toBe('The store is down.');
  service.down.clear();
  expect(await importInto(service, file)).toMatchObject({
    imported: { memory: 10 },
    existing: { memory: 2 },
    pending: null,
  });
  expect(new Set(service.embedder.heard).size).toBe(12);
});

it("gathers users who take turns, keeps each one's order, and reads only so far ahead", async () => {
  let [read, stored, ahead, flying, mostFlying, batches] = [0, 0, 0, 0, 0, 0];
  const last = new Map<string | undefined, number>();
  async function* entries(): AsyncIterable<Entry> {
    while (read++ < 30_000)
      yield {
        position: { line: read },
        agent: 'a',
        request: { userId: `u${read % 200}` },
        message: { role: 'user' },
      };
  }
  await inBatches(entries(), async (batch) => {
    [ahead, mostFlying] = [Math.max(ahead, read - stored), Math.max(mostFlying, ++flying)];
    await setImmediate();
    expect(batch[0].position.line).toBeGreaterThan(last.get(batch[0].request.userId) ?? 0);
    last.set(batch[0].request.userId, batch.at(-1).position.line);
    [stored, flying, batches] = [stored + batch.length, flying - 1, batches + 1];
  });
  expect(stored).toBe(30_000);
  expect(ahead).toBeLessThan(12_000);
  expect(mostFlying).toBeGreaterThan(1);
  expect(stored / batches).toBeGreaterThan(40);
});

it('as a command, changes nothing in a dry run, and tells of a bad row by its line and exit code', async () => {
  const folder = temporaryFolder();
  const file = fileWith(`${CHAT}anna,s,wizard,my secret\n`);
  const run = (...flags: string[]) => runCommand(['import', file, ...flags], { MEMVEIL_DATA_DIR: folder });
  expect(await run('--dry-run')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Would import: 4 memories.'),
  });
  expect(readdirSync(folder)).toEqual([]);

  const { code, stdout, stderr } = await run('--json');
  expect([code, JSON.parse(stdout)]).toMatchObject([
    3,
    { imported: { memory: 4 }, rejected: 1, problems: [{ line: 6 }] },
  ]);
  expect(stderr).toMatch(/line 6: role: must be[^]*100% importing/);
  expect(stdout + stderr).not.toMatch(/wizard|secret/);

  const before = fingerprintOf(folder);
  expect((await run('--dry-run', '--tenant', 'acme')).stdout).toContain('Would import: 4');
  expect(fingerprintOf(folder)).toEqual(before);
});
