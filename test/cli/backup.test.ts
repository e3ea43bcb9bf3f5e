import { copyFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { filesIn, fingerprintOf, temporaryFolder } from '../support/files.js';
import { expectStillForgotten, forgetThings, populate } from '../support/forgetting.js';
import { runCommand } from '../support/process.js';
import { startService } from '../support/service.js';

const MASTER = { MEMVEIL_MASTER_KEY: 'ab'.repeat(32) };
const serviceIn = (dataDir: string) =>
  startService({ dataDir, environment: MASTER, time: { now: Date.now() } });
const run = (dataDir: string, ...args: string[]) =>
  runCommand(args, { ...MASTER, MEMVEIL_DATA_DIR: dataDir });

/** Backs up a live installation, forgets things in it, and then exports the journal again. */
async function withBackups() {
  const [dataDir, folder] = [temporaryFolder(), temporaryFolder()];
  const [data, keys, oldJournal, journal] = ['data.db', 'keys.db', 'old.jsonl', 'new.jsonl'].map((name) =>
    join(folder, name),
  );
  const service = await serviceIn(dataDir);
  const things = await populate(service);
  const { wrapped } = await service.stores.keys.get({
    kind: 'space',
    id: (await service.spaceOf('erased')).id,
  });
  expect((await run(dataDir, 'backup', '--data', data, '--keys', keys, '--journal', oldJournal)).code).toBe(
    0,
  );
  await forgetThings(service, things);
  copyFileSync(oldJournal, journal);
  expect((await run(dataDir, 'backup', '--journal', journal)).code).toBe(0);
  return { service, things, wrapped, dataDir, data, keys, oldJournal, journal };
}

it("an old data backup with today's key store brings back nothing that was forgotten since", async () => {
  const { service, things, wrapped, dataDir, data, keys } = await withBackups();
  expect([
    readFileSync(data).includes(wrapped),
    readFileSync(keys).includes(wrapped),
    statSync(keys).mode & 0o777,
  ]).toEqual([false, true, 0o600]);
  expect((await run(dataDir, 'restore', '--data', data, '--replace')).stderr).toMatch(/is in use/);
  await service.close();
  expect((await run(dataDir, 'restore', '--data', data)).stderr).toMatch(/ledger.db exists. Add --replace/);

  writeFileSync(join(dataDir, 'graph.db'), 'damaged '.repeat(100));
  expect(await run(dataDir, 'restore', '--data', data, '--replace')).toMatchObject({ code: 0 });
  await expectStillForgotten(await serviceIn(dataDir), things);
});

it('old backups of both need the newest journal, and with it bring back nothing and lose no hold', async () => {
  const { things, wrapped, data, keys, journal } = await withBackups();
  const elsewhere = temporaryFolder();
  expect(await run(elsewhere, 'restore', '--data', data, '--keys', keys)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/--journal.*--force/),
  });
  expect(filesIn(elsewhere).size).toBe(0);

  expect(await run(elsewhere, 'restore', '--data', data, '--keys', keys, '--journal', journal)).toMatchObject(
    { code: 0 },
  );
  expect([...filesIn(elsewhere).values()].filter((bytes) => bytes.includes(wrapped))).toEqual([]);
  await expectStillForgotten(await serviceIn(elsewhere), things);
});

it("never shortens the journal: today's is carried over, and an exported one is not replaced by less", async () => {
  const { service, things, dataDir, data, keys, oldJournal, journal } = await withBackups();
  await service.close();
  expect(
    (await run(dataDir, 'restore', '--data', data, '--keys', keys, '--journal', oldJournal, '--replace'))
      .code,
  ).toBe(0);
  await expectStillForgotten(await serviceIn(dataDir), things);

  const forced = temporaryFolder();
  expect((await run(forced, 'restore', '--data', data, '--keys', keys, '--force')).code).toBe(0);
  expect((await run(forced, 'backup', '--journal', journal)).stderr).toMatch(
    /has entries that this key store lacks/,
  );
  const unaware = await serviceIn(forced);
  expect(await unaware.list('/memories', { userId: 'erased' })).toHaveLength(1);
  await unaware.close();
  // The journal that turns up later can still be applied.
  expect((await run(forced, 'restore', '--journal', journal)).code).toBe(0);
  await expectStillForgotten(await serviceIn(forced), things);
});

it('refuses a wrong or damaged file, and changes nothing', async () => {
  const { service, dataDir, data, keys, oldJournal, journal } = await withBackups();
  service.pass(120_000);
  await service.sweep();
  await service.close();
  const before = fingerprintOf(dataDir);
  const copyOf = (file: string, change: (bytes: Buffer) => Buffer | string) => {
    const copy = join(temporaryFolder(), 'copy');
    writeFileSync(copy, change(readFileSync(file)));
    return copy;
  };
  for (const [args, message] of [
    [['--data', keys], /no backup of the data/],
    [['--data', copyOf(data, (bytes) => bytes.subarray(0, 20_000))], /damaged/],
    [
      [
        '--data',
        data,
        '--journal',
        copyOf(journal, (bytes) => bytes.toString().replace(/.*"erasure".*\n/, '')),
      ],
      /changed or removed/,
    ],
    [
      ['--data', data, '--journal', copyOf(journal, (bytes) => bytes.toString().replace(/.*\n$/, ''))],
      /cut short/,
    ],
  ] as const) {
    expect((await run(dataDir, 'restore', '--replace', ...args)).stderr).toMatch(message);
  }
  expect(fingerprintOf(dataDir)).toEqual(before);

  // A key store that is put back by hand is noticed, and so is a journal that is too old.
  copyFileSync(keys, join(dataDir, 'keys', 'keys.db'));
  await expect(serviceIn(dataDir)).rejects.toThrow(/key store is older than the ledger/);
  rmSync(join(dataDir, 'keys'), { recursive: true });
  expect((await run(dataDir, 'restore', '--keys', keys, '--journal', oldJournal)).stderr).toMatch(
    /journal is older than the data/,
  );
  expect(existsSync(join(dataDir, 'keys', 'keys.db'))).toBe(false);
});
