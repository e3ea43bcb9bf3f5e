import { execSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { copyFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { fileWith, fingerprintOf, temporaryFolder } from '../support/files.js';
import { embeddingServer, loopbackServer } from '../support/loopback.js';
import { eventually, runCommand, startServer } from '../support/process.js';
import { startService } from '../support/service.js';

async function installation() {
  const service = await startService({ time: { now: Date.now() } });
  await service.remember('The router was restarted');
  await service.close();
  return service.dataDir;
}

it('a first start shows its root key once, in a curl line that works', async () => {
  const environment = { MEMVEIL_DATA_DIR: join(temporaryFolder(), 'data'), MEMVEIL_API_KEY: '' };
  const first = await startServer(environment);
  const [curl, key] = /curl .*Bearer (mv_[\w-]+).*/.exec(first.output.stdout);
  expect(JSON.parse(execSync(curl, { stdio: 'pipe' }).toString()).memories[0].text).toBe(
    'My name is [PERSON_1], write to [EMAIL_1]',
  );
  expect(statSync(join(environment.MEMVEIL_DATA_DIR, 'keys', 'master.key')).mode & 0o777).toBe(0o600);
  expect((await first.stop()).code).toBe(0);

  const second = await startServer(environment);
  expect(second.output.stdout).not.toContain('mv_');
  expect(await second.as(key).list('/memories', { userId: 'u-42' })).toHaveLength(1);
  const replacement = JSON.parse(
    (await runCommand(['keys', 'reset-root', '--json'], environment)).stdout,
  ).key;
  expect((await second.as(key).call('GET', '/keys')).status).toBe(401);
  await second.as(replacement).ok('GET', '/keys');
});

describe('the start stops with one line, and changes nothing on disk', () => {
  async function expectRefusal(dataDir: string, environment: object, message: RegExp) {
    const before = existsSync(dataDir) && fingerprintOf(dataDir);
    const { code, stdout, stderr } = await runCommand(['serve'], {
      MEMVEIL_DATA_DIR: dataDir,
      ...environment,
    });
    expect([code, stdout, stderr.trimEnd().split('\n')]).toEqual([1, '', [expect.stringMatching(message)]]);
    expect(existsSync(dataDir) && fingerprintOf(dataDir)).toEqual(before);
  }

  it('on a bad setting', () =>
    expectRefusal(
      join(temporaryFolder(), 'new'),
      { MEMVEIL_PORT: 'eighty' },
      /MEMVEIL_PORT must be a whole number/,
    ));

  it('on a taken port', async () => {
    const { port } = await loopbackServer(() => ({}));
    await expectRefusal(
      join(temporaryFolder(), 'new'),
      { MEMVEIL_PORT: String(port) },
      /is taken.*MEMVEIL_PORT/,
    );
  });

  it('on a wrong master key', async () => {
    await expectRefusal(
      await installation(),
      { MEMVEIL_MASTER_KEY: randomBytes(32).toString('hex') },
      /master key is not the one/,
    );
  });

  it('on data from a newer version', async () => {
    const dataDir = await installation();
    new Database(join(dataDir, 'vector.db')).exec('update vector_stamp set version = 999').close();
    await expectRefusal(dataDir, {}, /vector.db was written by a newer memveil.*Upgrade/);
  });

  it.each([
    ['keys/master.key', /master key file .* is missing/],
    ['keys/keys.db', /key store is missing/],
    ['ledger.db', /ledger is missing/],
    ['graph.db', /graph store is missing.*memveil reindex/],
  ])('when %s is lost', async (file, message) => {
    const dataDir = await installation();
    rmSync(join(dataDir, file));
    await expectRefusal(dataDir, {}, message);
  });

  it("on another installation's store, or a file that is no database", async () => {
    const dataDir = await installation();
    copyFileSync(join(await installation(), 'graph.db'), join(dataDir, 'graph.db'));
    await expectRefusal(dataDir, {}, /different installations/);
    writeFileSync(join(dataDir, 'graph.db'), 'not a database, '.repeat(100));
    await expectRefusal(dataDir, {}, /graph store cannot be opened/);
  });
});

it('reads the master key however an editor saved it, or from the environment', async () => {
  const dataDir = await installation();
  const file = join(dataDir, 'keys', 'master.key');
  const key = readFileSync(file, 'utf8').trim();
  for (const saved of [Buffer.from(`\ufeff${key}\r\n`), Buffer.from(`\ufeff${key}\r\n`, 'utf16le')]) {
    writeFileSync(file, saved);
    await (await startService({ dataDir })).close();
  }
  rmSync(file);
  const service = await startService({
    dataDir,
    environment: { MEMVEIL_MASTER_KEY: Buffer.from(key, 'base64').toString('hex') },
  });
  expect(await service.list('/memories')).toHaveLength(1);
});

it('SIGTERM finishes the requests in flight', async () => {
  let release;
  const embedder = await embeddingServer(() => new Promise((resolve) => (release = resolve)));
  const server = await startServer({ ...embedder.environment, MEMVEIL_DATA_DIR: temporaryFolder() });
  const writing = server.post('/memories', { text: 'The router was restarted' });
  await eventually(() => expect(release).toBeDefined());
  const stopping = server.stop();
  await eventually(() => expect(fetch(`${server.url}/healthz`)).rejects.toThrow('fetch failed'));
  release();
  expect([(await writing).pending, (await stopping).code]).toEqual([[], 0]);
});

it('what was acknowledged survives kill -9', async () => {
  const environment = { ...(await embeddingServer()).environment, MEMVEIL_DATA_DIR: temporaryFolder() };
  const first = await startServer(environment);
  const acknowledged: string[] = [];
  const writers = [0, 1, 2, 3].map(async (writer) => {
    for (let i = 0; i < 1000; i++) acknowledged.push((await first.remember(`Entry w${writer}n${i}`)).text);
  });
  const written = Promise.allSettled(writers);
  await eventually(() => expect(acknowledged.length).toBeGreaterThan(30));
  await first.stop('SIGKILL');
  await written;

  const second = await startServer(environment);
  expect((await second.list('/memories', { limit: 500 })).map(({ text }) => text)).toEqual(
    expect.arrayContaining(acknowledged),
  );
  expect(await second.history(acknowledged.at(-1))).toContain(acknowledged.at(-1));
  expect((await runCommand(['audit', 'verify'], environment)).code).toBe(0);
});

it("the server's timer sweeps", async () => {
  const server = await startServer({ MEMVEIL_DATA_DIR: temporaryFolder(), MEMVEIL_SWEEP_SECONDS: '1' });
  const { id } = await server.remember('A brief word', { ttlSeconds: 1 });
  await eventually(async () =>
    expect(await server.list('/audit', { action: 'purge' })).toMatchObject([{ agent: 'sweeper', ids: [id] }]),
  );
});

it('reads the policy file again on SIGHUP, and keeps the old policy if the new one is bad', async () => {
  const file = fileWith('all: { allow: [help@example.org] }');
  const server = await startServer({ MEMVEIL_DATA_DIR: temporaryFolder(), MEMVEIL_POLICY_FILE: file });
  const TEXT = 'Write to help@example.org';
  async function reloaded(content: string, logged: string) {
    writeFileSync(file, content);
    server.child.kill('SIGHUP');
    await eventually(() => expect(server.output.stderr).toContain(logged));
    return server.mask(TEXT);
  }
  expect(await server.mask(TEXT)).toBe(TEXT);
  expect(await reloaded('all: { alow: [] }', 'The policy stays as it was')).toBe(TEXT);
  expect(await reloaded('all: { allow: [other] }', 'the policy file was read again')).toBe(
    'Write to [EMAIL_1]',
  );
});

it('warns of a guessable root key and of JWTs that need name no user, at the start and in the doctor', async () => {
  const environment = {
    MEMVEIL_DATA_DIR: temporaryFolder(),
    MEMVEIL_API_KEY: 'secret',
    MEMVEIL_JWT_ISSUER: 'https://issuer.test',
    MEMVEIL_JWT_AUDIENCE: 'memveil',
    MEMVEIL_JWT_JWKS_URL: (await loopbackServer(() => ({ keys: [] }))).url,
  };
  const warnings = /^Warning: MEMVEIL_API_KEY .* guess[^]*^Warning: .* EVERY user/m;
  expect((await startServer(environment)).output.stdout).toMatch(warnings);
  expect((await runCommand(['doctor'], environment)).stdout).toMatch(warnings);
});
