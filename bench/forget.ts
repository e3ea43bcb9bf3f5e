import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openApp, type App } from '../src/app.js';
import { systemCaller } from '../src/auth/permissions.js';
import { DEFAULT_TENANT } from '../src/domain/access.js';
import { percentile } from '../src/eval/measures.js';
import { table } from '../src/eval/report.js';
import { storeIn } from '../src/eval/systems.js';
import { erase } from '../src/forget/erase.js';
import { sweep } from '../src/forget/sweep.js';
import { toUnitLength, type Embedder } from '../src/models/embedder.js';
import { createModels } from '../src/models/models.js';
import { builtFile } from '../src/platform/built-file.js';
import { chunks } from '../src/platform/lists.js';
import { SECOND } from '../src/platform/time.js';
import { createLog } from '../src/settings/log.js';
import { readSettings } from '../src/settings/settings.js';
import { timed } from './support/timing.js';

const SIZES = [20_000, 200_000];
const PER_USER = 100;
const DUE = 1000;
const ROUNDS = 15;

/** What a vector means does not matter to the cost of removing it. */
const NOISE: Embedder = {
  model: 'noise',
  dimensions: 384,
  start: async () => {},
  close: async () => {},
  problem: () => null,
  embed: async (texts) => texts.map(() => toUnitLength(new Float32Array(384).map(() => Math.random() - 0.5))),
};

interface Site {
  app: App;
  environment: Record<string, string>;
  folder: string;
  costs: Record<string, number[]>;
}

let ahead = 0;

export async function run(): Promise<void> {
  const sites: Site[] = [];
  try {
    for (const size of SIZES) await fill(await open(sites), size);
    // The two take turns, so that both meet the same machine.
    for (let round = 0; round < ROUNDS; round++) for (const site of sites) await forgetIn(site, round);
    for (const site of sites) measureCommands(site);

    const rows = Object.keys(sites[0]?.costs ?? {}).map((name) => {
      const [small = 0, large = 0] = sites.map(({ costs }) => percentile(costs[name] ?? [], 0.5));
      return [name, small.toFixed(1), large.toFixed(1), (large / small).toFixed(2)];
    });
    console.log(table([['', ...SIZES.map((size) => `${size} memories`), 'ratio'], ...rows]));
  } finally {
    for (const { app, folder } of sites) await app.close().finally(() => rmSync(folder, { recursive: true }));
  }
}

async function open(sites: Site[]): Promise<Site> {
  const folder = mkdtempSync(join(tmpdir(), 'memveil-bench-'));
  const environment = {
    MEMVEIL_DATA_DIR: join(folder, 'data'),
    MEMVEIL_TAGGER: 'none',
    MEMVEIL_EMBEDDER: 'none',
  };
  const settings = readSettings(environment);
  const models = { ...createModels(settings.models, Date.now), embedder: NOISE };
  const app = await openApp(settings, {
    mode: 'create',
    log: createLog(settings),
    models,
    clock: () => Date.now() + ahead,
  });
  const site = { app, environment, folder, costs: {} };
  sites.push(site);
  return site;
}

async function write({ app }: Site, userId: string, count: number, rest = {}): Promise<void> {
  const messages = Array.from({ length: count }, (_, i) => ({
    role: 'user',
    content:
      i % 20 === 0
        ? `I live in Town${i}, write to box${i % 100}@example.org`
        : `the parcel number ${i} came late again`,
  }));
  for (const batch of chunks(messages, 500))
    await storeIn(app.services).remember({ userId, messages: batch, ...rest });
}

/** A quarter of the memories are one user's, for the export. */
async function fill(site: Site, size: number): Promise<void> {
  const plain = Array.from({ length: 500 }, (_, i) => ({
    role: 'user',
    content: `the parcel ${i} for box${i % 5}@example.org came late`,
  }));
  for (let i = 0; i < size / 4; i += plain.length)
    await storeIn(site.app.services).remember({ userId: 'large', messages: plain });
  for (let i = 0; i < (size * 3) / 4 / PER_USER; i++) await write(site, `user-${i}`, PER_USER);
}

async function forgetIn(site: Site, round: number): Promise<void> {
  const { services } = site.app;
  const erasure = await timed(() =>
    erase(services, systemCaller('cli', DEFAULT_TENANT), { userId: `user-${round * 7}` }),
  );
  if (erasure.result.receipt?.users !== 1) throw new Error('The erasure did not complete.');
  (site.costs[`erasing a user with ${PER_USER} memories, ms`] ??= []).push(erasure.ms);

  for (let i = 0; i < 10; i++) await write(site, `user-${110 + i}`, DUE / 10, { ttlSeconds: 10 });
  ahead += 11 * SECOND;
  const swept = await timed(() => sweep(services));
  if (swept.result.removed.memories !== DUE) throw new Error('The sweep did not remove what was due.');
  (site.costs[`sweeping ${DUE} due memories, ms`] ??= []).push(swept.ms);
}

/** Each runs in a process of its own, which reports its highest resident memory. Linux only. */
function measureCommands({ environment, folder, costs }: Site): void {
  const report =
    'data:text/javascript,import{readFileSync}from"node:fs";process.on("exit",()=>console.error(/VmHWM:\\s*(\\d+)/.exec(readFileSync("/proc/self/status"))[1]))';
  const commands = { export: ['export', 'large', '--out'], backup: ['backup', '--data'] };
  for (const [name, args] of Object.entries(commands)) {
    const file = join(folder, name);
    const { status, stderr } = spawnSync(
      process.execPath,
      ['--import', report, builtFile('cli/main.js'), ...args, file],
      { env: environment },
    );
    if (status !== 0) throw new Error(stderr.toString());
    costs[`${name}, MB written`] = [statSync(file).size / 1e6];
    costs[`${name}, peak MB`] = [(Number(stderr) * 1024) / 1e6];
  }
}
