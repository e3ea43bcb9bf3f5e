import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { systemCaller } from '../src/auth/permissions.js';
import { withTemporaryApp } from '../src/cli/temporary-app.js';
import type { Dialogue, Turn } from '../src/eval/data-set.js';
import { table } from '../src/eval/report.js';
import { checkFile, importFile } from '../src/import/import.js';
import type { Summary } from '../src/import/report.js';
import type { Embedder } from '../src/models/embedder.js';
import type { Models } from '../src/models/models.js';
import type { ValueTagger } from '../src/models/tagger.js';
import { builtFile } from '../src/platform/built-file.js';
import { jsonLines } from '../src/platform/json.js';
import { chunks, interleaved } from '../src/platform/lists.js';
import { SECOND } from '../src/platform/time.js';
import { readSettings } from '../src/settings/settings.js';
import { inheritedEnvironment } from './support/environment.js';
import { readLocomo } from './support/locomo.js';
import { timed } from './support/timing.js';

const MESSAGES = Number(process.env['IMPORT_MESSAGES'] ?? 100_000);
const TEXTS_AT_ONCE = 32;
const CALLS_AT_ONCE = 4;

type Row = Omit<Turn, 'sourceId'> & { userId: string };

/** What an import asks of the models. */
interface ModelWork {
  sentences: Parameters<ValueTagger['read']>[0][number][];
  passages: Parameters<Embedder['embed']>[0][number][];
}

export async function run(path: string): Promise<void> {
  const dialogues = readLocomo(path);
  const folder = mkdtempSync(join(tmpdir(), 'memveil-bench-'));
  const fileOf = (size: number): string => {
    const file = join(folder, `${size}.jsonl`);
    writeFileSync(file, jsonLines(rowsOf(size, dialogues)));
    return file;
  };
  try {
    execFileSync(process.execPath, [builtFile('cli/main.js'), 'models', 'pull'], { stdio: 'ignore' });
    // The floor is taken on one round of the conversations, before and after, since a machine's speed drifts.
    const sample = Math.min(MESSAGES, sizeOf(dialogues));
    const work = await modelWorkFor(fileOf(sample));
    const before = await floor(work, sample);
    const { seconds, memory } = await imported(fileOf(MESSAGES), join(folder, 'data'));
    const after = await floor(work, sample);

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

/** Imports a sample and notes the models' inputs, so that the floor has exactly the import's work and no more. */
async function modelWorkFor(path: string): Promise<ModelWork> {
  const work: ModelWork = { sentences: [], passages: [] };
  await withTemporaryApp(readSettings(process.env), async ({ services }) => {
    const { tagger, embedder } = services;
    if (!tagger || !('read' in tagger) || !embedder || embedder.problem())
      throw new Error('The default set-up is needed.');
    const noting = {
      ...services,
      tagger: {
        ...tagger,
        read: (texts, urgent) => (work.sentences.push(...texts), tagger.read(texts, urgent)),
      } satisfies ValueTagger,
      embedder: {
        ...embedder,
        embed: (texts, purpose) => (work.passages.push(...texts), embedder.embed(texts, purpose)),
      } satisfies Embedder,
    };
    const silent = { onProblem() {}, onProgress() {} };
    await importFile(
      await checkFile(path, {}, () => {}),
      { dryRun: false, services: noting },
      systemCaller('cli', 'default'),
      silent,
    );
  });
  return work;
}

/** Messages a second when the models' queue is never empty, and nothing is read, masked, sealed or stored. */
function floor({ sentences, passages }: ModelWork, messages: number): Promise<number> {
  return withTemporaryApp(readSettings(process.env), async ({ models }) => {
    const calls = callsOf(models, { sentences, passages });
    const { ms } = await timed(() =>
      Promise.all(
        Array.from({ length: CALLS_AT_ONCE }, async () => {
          for (let call = calls.pop(); call; call = calls.pop()) await call();
        }),
      ),
    );
    return messages / (ms / SECOND);
  });
}

function callsOf(
  { tagger, embedder }: Models,
  { sentences, passages }: ModelWork,
): (() => Promise<unknown>)[] {
  return [
    ...chunks(sentences, TEXTS_AT_ONCE).map(
      (some) => async () => tagger && 'read' in tagger && tagger.read(some, false),
    ),
    ...chunks(passages, TEXTS_AT_ONCE).map((some) => async () => embedder?.embed(some, 'passage')),
  ];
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
