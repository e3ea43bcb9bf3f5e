import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ENCODER } from '../../src/models/hub/catalog.js';
import { DAY } from '../../src/platform/time.js';
import { temporaryFolder } from '../support/files.js';
import { embeddingServer } from '../support/loopback.js';
import { needModel } from '../support/models.js';
import { runCommand } from '../support/process.js';
import { startService } from '../support/service.js';
import { isEmbedded } from '../support/stack.js';

it('sweep, erase and keys work beside a running service', async () => {
  const service = await startService({ time: { now: Date.now() - DAY } });
  await service.remember('A brief word', { ttlSeconds: 60 });
  await service.remember('A lasting word');
  const run = async (...args: string[]) => {
    const { code, stdout, stderr } = await runCommand([...args, '--json'], {
      MEMVEIL_DATA_DIR: service.dataDir,
    });
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };

  expect((await run('sweep')).removed).toMatchObject({ memories: 1, facts: 0, vectors: 1, values: 0 });
  const { id, key } = await run('keys', 'create', '--agent', 'reader', '--scopes', 'memory:read');
  expect(await service.as(key).list('/memories')).toHaveLength(1);
  expect(await run('reindex')).toMatchObject({ remaining: 0 });
  expect(await service.stores.ledger.outbox.size('vector')).toBe(0);
  expect((await run('keys', 'list')).items).toMatchObject([{ id, agent: 'reader' }]);
  expect(await run('erase', 'anna', '--reference', 'DSR-1')).toMatchObject({
    status: 'completed',
    reference: 'DSR-1',
  });
  expect(await service.history('word')).toEqual([]);
});

it('a command in the wrong folder says so, and makes no installation there', async () => {
  const folder = temporaryFolder();
  expect(await runCommand(['sweep'], { MEMVEIL_DATA_DIR: folder })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no memveil data'),
  });
  expect(readdirSync(folder)).toEqual([]);
  expect((await runCommand(['swoop'], {})).code).toBe(2);
});

function expectOneScreen(output: string) {
  const lines = output.trimEnd().split('\n');
  expect(lines.length).toBeLessThanOrEqual(40);
  expect(lines.filter((line) => line.length > 100)).toEqual([]);
}

it('the demo runs the real product through its three routes, a change and an erasure, and leaves nothing', async () => {
  const [folder, embedder] = [temporaryFolder(), await embeddingServer()];
  const { code, stdout } = await runCommand(['demo'], { ...embedder.environment, TMPDIR: folder });
  const scenes = stdout.split(/^\d\. /m);
  expect(code).toBe(0);
  expect(scenes[1]).toContain('anna.keller@example.org');
  expect(scenes[2]).toContain(embedder.heard[2]);
  expect(scenes[2]).not.toMatch(/anna|keller|4242/i);
  expect(scenes[3]).toMatch(/factual_recall; searched: graph, vector, keyword\n.*Home 100/);
  expect(scenes[4]).toMatch(/historical_context; searched: vector, keyword\n.*router/);
  expect(scenes[5]).toContain('none; searched: nothing');
  expect(scenes[6]).toMatch(/> plan: Fibre 500\n\n/);
  expect(scenes[7]).toMatch(/key is destroyed[^]*signature verifies/);
  expect(scenes[8]).toContain('(nothing)');
  expect(readdirSync(folder)).toEqual([]);
  expectOneScreen(stdout);
});

it('with the local model, the demo shows the masked texts that became vectors', async (context) => {
  needModel(context, ENCODER);
  const { stdout } = await runCommand(['demo'], { MEMVEIL_EMBEDDER: 'local', MEMVEIL_TAGGER: 'auto' });
  const [, , embedded] = stdout.split(/^\d\. /m);
  expect(embedded).toMatch(/\[PERSON_1\][^]*\[EMAIL_1\]/);
  expect(embedded).not.toMatch(/anna|keller|4242/i);
  expectOneScreen(stdout);
});

it('with no model, the demo prints each scene as a line of JSON, and says that nothing was embedded', async () => {
  const { stdout } = await runCommand(['demo', '--json'], {});
  const scenes = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(scenes.map(Object.keys)).toEqual(Array.from({ length: 8 }, () => ['title', 'lines']));
  expect(scenes[1].lines).toEqual([expect.stringContaining('Without an embedder')]);
});

it.runIf(isEmbedded)('the doctor goes on past each fault, and makes nothing where nothing is', async () => {
  const folder = temporaryFolder();
  expect([(await runCommand(['doctor'], { MEMVEIL_DATA_DIR: folder })).code, readdirSync(folder)]).toEqual([
    0,
    [],
  ]);

  const { dataDir, close } = await startService();
  await close();
  rmSync(join(dataDir, 'graph.db'));
  const { code, stdout } = await runCommand(['doctor'], {
    MEMVEIL_DATA_DIR: dataDir,
    MEMVEIL_MASTER_KEY: 'ab'.repeat(32),
    MEMVEIL_EMBEDDER: 'local',
    MEMVEIL_MODEL_DIR: folder,
  });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^ledger +up .*\nkeys +up .*\ngraph +stale .*\n.*memveil reindex/);
  expect(stdout).toMatch(
    /master key +down +MEMVEIL_MASTER_KEY\n.*not the one.*\nembedder +down .*\n.*models pull/,
  );
});

it('a key that the command makes can expire, and is listed with its expiry and its last use', async () => {
  const { dataDir } = await startService();
  const keys = (...args: string[]) => runCommand(['keys', ...args], { MEMVEIL_DATA_DIR: dataDir });
  await keys('create', '--agent', 'reader', '--scopes', 'memory:read', '--expires', '2999-06-30');
  expect((await keys('list')).stdout).toMatch(/reader .* expires 2999-06-30.* no use recorded/);
});
