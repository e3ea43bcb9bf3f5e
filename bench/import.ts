import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { systemCaller } from '../dist/auth/permissions.js';
import type { Dialogue, Turn } from '../dist/eval/data-set.js';
import { table } from '../dist/eval/report.js';
import { checkFile, importFile } from '../dist/import/import.js';
import type { Summary } from '../dist/import/report.js';
import { builtFile } from '../dist/platform/built-file.js';
import { jsonLines } from '../dist/platform/json.js';
import { chunks, interleaved } from '../dist/platform/lists.js';
import { SECOND } from '../dist/platform/time.js';
import { withSite, type ModelCall, type Site } from './speed/site.js';
import { inheritedEnvironment } from './support/environment.js';
import { readLocomo } from './support/locomo.js';
import { rateOf, timed } from './support/timing.js';

const MESSAGES = Number(process.env['IMPORT_MESSAGES'] ?? 10_000);
const SAMPLE = 2000;
const CALLS_AT_ONCE = 4;

type Row = Omit<Turn, 'sourceId'> & { userId: string };

export async function run(path: string): Promise<void> {
  const dialogues = readLocomo(path);
  const folder = mkdtempSync(join(tmpdir(), 'memveil-bench-'));
  const fileOf = (size: number): string => {
    const file = join(folder, `${size}.jsonl`);
    writeFileSync(file, jsonLines(rowsOf(size, dialogues)));
    return file;
  };
  try {
    // The floor is taken on a sample, before and after, since a machine's speed drifts.
    const sample = Math.min(MESSAGES, SAMPLE);
    const { before, seconds, memory, after } = await withSite(
      { MEMVEIL_DATA_DIR: join(folder, 'sample') },
      async (site) => {
        const calls = await modelCallsFor(site, fileOf(sample));
        const floor = async (): Promise<number> =>
          (sample / calls.length) * (await rateOf(calls, CALLS_AT_ONCE, (call) => call.again()));
        return {
          before: await floor(),
          ...(await imported(fileOf(MESSAGES), join(folder, 'data'))),
          after: await floor(),
        };
      },
      { timers: false },
    );

    const [rate, alone] = [MESSAGES / seconds, (before + after) / 2];
    console.log(
      `${MESSAGES} messages with no ids, from users who take turns. The import's time includes its start.\n`,
    );
    console.log(
      table([
        ['', 'messages a second', 'of the models alone'],
        ...Object.entries({
          'the models alone, before': before,
          'the models alone, after': after,
          'memveil import': rate,
        }).map(([name, own]) => [name, own.toFixed(0), `${((100 * own) / alone).toFixed(0)}%`]),
      ]),
    );
    const fifths = chunks(memory, Math.max(1, Math.ceil(memory.length / 5)));
    console.log(
      table([
        ['highest resident memory, MB', ...fifths.map((_, i) => `fifth ${i + 1}`)],
        ...['the command', 'its model worker'].map((name, which) => [
          name,
          ...fifths.map((samples) => Math.max(...samples.map((sizes) => sizes[which] ?? 0)).toFixed(0)),
        ]),
      ]),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const sizeOf = (dialogues: readonly Dialogue[]): number => dialogues.flatMap(({ turns }) => turns).length;

/** The conversations over again under new users until there are enough, and then a message of each in turn, as in a log. */
function rowsOf(size: number, dialogues: readonly Dialogue[]): Row[] {
  const users = Array.from({ length: Math.ceil(size / sizeOf(dialogues)) }).flatMap((_, round) =>
    dialogues.map(({ userId, turns }) =>
      turns.map(({ role, name, content, at, sessionId }) => ({
        userId: `${userId}/${round}`,
        sessionId,
        role,
        name,
        content,
        at,
      })),
    ),
  );
  return interleaved(users).slice(0, size);
}

/** Imports a sample and notes its calls to the models, so that the floor has exactly the import's work and no more. */
async function modelCallsFor(site: Site, path: string): Promise<ModelCall[]> {
  await importFile(
    await checkFile(path, {}, () => {}),
    { dryRun: false, services: site.app.services },
    systemCaller('cli', 'default'),
    { onProblem() {}, onProgress() {} },
  );
  return site.takeModelCalls();
}

/** Runs the built command, and samples its memory and its worker's. */
async function imported(file: string, dataDir: string): Promise<{ seconds: number; memory: number[][] }> {
  const child = spawn(process.execPath, [builtFile('cli/main.js'), 'import', file, '--json'], {
    // The operator's own stores must not receive the benchmark's messages.
    env: {
      ...inheritedEnvironment(),
      MEMVEIL_DATA_DIR: dataDir,
    },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const memory: number[][] = [];
  const sampling = setInterval(() => memory.push(residentSizes(child.pid ?? 0)), SECOND / 2);
  const { result, ms } = await timed(() => Promise.all([textOf(child.stdout), once(child, 'exit')]));
  clearInterval(sampling);
  if (child.exitCode !== 0 || (JSON.parse(result[0]) as Summary).imported['memory'] !== MESSAGES)
    throw new Error(`The import was not complete: ${result[0]}`);
  return { seconds: ms / SECOND, memory };
}

/** In megabytes, of a process and then of its children. Empty once it has ended, and anywhere but on Linux. */
function residentSizes(pid: number): number[] {
  try {
    const kilobytes = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    return [(kilobytes * 1024) / 1e6, ...children.flatMap((child) => residentSizes(Number(child)))];
  } catch {
    return [];
  }
}
