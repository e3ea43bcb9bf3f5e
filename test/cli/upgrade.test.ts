import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ENCODER, ENGLISH_MINILM } from '../../src/models/hub/catalog.js';
import { temporaryFolder } from '../support/files.js';
import { MODEL_ENVIRONMENT, needModel } from '../support/models.js';
import { eventually, runCommand, startServer } from '../support/process.js';

const PUPPY = 'My puppy swallowed a sock and the vet had to operate';

function releasedInstallation() {
  const dataDir = temporaryFolder();
  cpSync('test/fixtures/format-1', dataDir, { recursive: true });
  return { MEMVEIL_DATA_DIR: dataDir, MEMVEIL_EMBEDDER: 'local' };
}

function onlyTheEarlierModel() {
  const modelDir = temporaryFolder();
  symlinkSync(join(MODEL_ENVIRONMENT.MEMVEIL_MODEL_DIR, 'Xenova'), join(modelDir, 'Xenova'));
  return { MEMVEIL_MODEL_DIR: modelDir };
}

async function expectWhole(server, model: { name: string }) {
  const { status, parts } = await server.ok('GET', '/readyz');
  expect([status, parts.find(({ name }) => name === 'embedder').using]).toEqual([
    'ready',
    `local:${model.name}`,
  ]);
  const reply = await server.recall('dog surgery', { intent: 'historical_context' });
  expect([reply.degraded, reply.memories[0]?.text]).toEqual([[], PUPPY]);
  expect((await server.recall('Hello')).context).toContain('allergic_to: "peanuts"');
  expect(await server.unmask('[EMAIL_1]')).toBe('billing@example.org');
}

it('an installation of format 1 keeps its embedder, is told how to move, and moves while it serves', async (context) => {
  for (const model of [ENGLISH_MINILM, ENCODER]) needModel(context, model);
  const environment = releasedInstallation();
  const server = await startServer(environment);
  await expectWhole(server, ENGLISH_MINILM);
  expect((await server.post('/memories', { text: 'We painted the kitchen yellow' })).pending).toEqual([]);
  expect(await runCommand(['doctor'], environment)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/keeps its embedder.*MiniLM.*granite.*memveil reindex/),
  });

  expect((await runCommand(['reindex', '--only', 'graph'], environment)).stderr).not.toContain('Moving');
  expect(await runCommand(['reindex', '--only', 'vector'], environment)).toMatchObject({
    code: 0,
    stdout: 'Indexed 5 records.\n',
  });
  await eventually(() => expectWhole(server, ENCODER));
  expect((await server.history('Когда оперировали щенка?'))[0]).toBe(PUPPY);
  expect((await server.post('/memories', { text: 'The boiler was serviced' })).pending).toEqual([]);
  expect((await runCommand(['doctor'], environment)).stdout).not.toContain('MiniLM');
}, 120_000);

it('in a closed network it goes on with the model that it has, also through a reindex', async (context) => {
  needModel(context, ENGLISH_MINILM);
  const environment = { ...releasedInstallation(), ...onlyTheEarlierModel() };
  expect(await runCommand(['reindex'], environment)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`Keeping local:${ENGLISH_MINILM.name}`),
  });
  await expectWhole(await startServer(environment), ENGLISH_MINILM);
  expect((await runCommand(['doctor'], environment)).code).toBe(0);
});

it('so does one there that has stored nothing yet', async (context) => {
  needModel(context, ENGLISH_MINILM);
  const server = await startServer({
    MEMVEIL_DATA_DIR: temporaryFolder(),
    MEMVEIL_EMBEDDER: 'local',
    ...onlyTheEarlierModel(),
  });
  expect((await server.post('/memories', { text: PUPPY })).pending).toEqual([]);
  expect(await server.history('dog surgery')).toEqual([PUPPY]);
});

it('a model that the operator names is kept through a reindex', async (context) => {
  needModel(context, ENGLISH_MINILM);
  const environment = { ...releasedInstallation(), MEMVEIL_EMBEDDER_MODEL: ENGLISH_MINILM.name };
  expect((await runCommand(['reindex'], environment)).code).toBe(0);
  const { stdout } = await runCommand(['doctor'], environment);
  expect([stdout.includes(`local:${ENGLISH_MINILM.name}`), stdout.includes('To move')]).toEqual([
    true,
    false,
  ]);
});

it('reads its facts again, and keeps those that it had', async (context) => {
  for (const model of [ENGLISH_MINILM, ENCODER]) needModel(context, model);
  const environment = releasedInstallation();
  expect(await runCommand(['reindex', '--dry-run'], environment)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('only with --facts'),
  });
  const [dry, real] = [
    await runCommand(['reindex', '--facts', '--dry-run', '--json'], environment),
    await runCommand(['reindex', '--facts', '--json'], environment),
  ].map(({ stdout }) => JSON.parse(stdout));
  expect([dry, real.messages > 0, real.retracted]).toEqual([{ ...real, dryRun: true }, true, 0]);
  await expectWhole(await startServer(environment), ENGLISH_MINILM);
}, 120_000);
