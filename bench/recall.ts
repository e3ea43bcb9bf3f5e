import { fileURLToPath } from 'node:url';
import { withTemporaryApp } from '../src/cli/temporary-app.js';
import { SIGNALS } from '../src/domain/signals.js';
import type { Dialogue } from '../src/eval/data-set.js';
import { evaluate, load, type Scores } from '../src/eval/evaluate.js';
import { generateDialogues } from '../src/eval/generate.js';
import { readDialogues } from '../src/eval/read.js';
import { percent, scoresTable, table } from '../src/eval/report.js';
import { lastMessages, plainVectors, router, storeIn } from '../src/eval/systems.js';
import { MULTILINGUAL_EMBEDDING_MODEL } from '../src/models/hub/catalog.js';
import type { RouterParts } from '../src/router/parts.js';
import { readSettings } from '../src/settings.js';
import { DEFAULT_POLICY, type Policy } from '../src/vault/policy/policy.js';
import { readLocomo } from './support/locomo.js';
import { recallOn, storeOn, withServer } from './support/server.js';

const TOP_K = 10;

const NO_MASKING: Policy = {
  ...DEFAULT_POLICY,
  actions: new Map([...DEFAULT_POLICY.actions.keys()].map((type) => [type, 'keep'])),
};

export async function run(path: string): Promise<void> {
  const dialogues = readLocomo(path);
  await overHttp(dialogues);
  await bySignal(dialogues);
  await inSessions();
  await inRussian();
}

async function overHttp(dialogues: readonly Dialogue[]): Promise<void> {
  console.log(
    `${dialogues.flatMap(({ questions }) => questions).length} questions through the HTTP API, masking on:\n`,
  );
  await withServer({}, async (server) => {
    const loaded = await load(storeOn(server), dialogues);
    const results: Record<string, Scores> = {};
    for (const intent of ['historical_context', 'auto'])
      results[intent] = (await evaluate(loaded, recallOn(server, intent), TOP_K)).scores;
    console.log(scoresTable(results, TOP_K));
    console.log(`Peak memory of the server and its model worker: ${server.peakMemory().toFixed(0)} MB\n`);
  });
}

async function bySignal(dialogues: readonly Dialogue[]): Promise<void> {
  const settings = readSettings(process.env);
  const rows = await withTemporaryApp(settings, async ({ parts }) => {
    const loaded = await load(storeIn(parts), dialogues);
    const recallWith = async (changed: Partial<RouterParts>): Promise<string> =>
      percent(
        (await evaluate(loaded, router({ ...parts, ...changed }, 'historical_context'), TOP_K)).scores
          .evidenceRecall,
      );
    const found = [['all signals', await recallWith({})]];
    for (const signal of SIGNALS)
      found.push([`without ${signal}`, await recallWith({ weights: { ...parts.weights, [signal]: 0 } })]);
    return [
      ...found,
      [
        'plain vector search',
        percent((await evaluate(loaded, plainVectors(parts), TOP_K)).scores.evidenceRecall),
      ],
    ];
  });
  const unmasked = await withTemporaryApp({ ...settings, policies: () => NO_MASKING }, async ({ parts }) =>
    evaluate(await load(storeIn(parts), dialogues), router(parts, 'historical_context'), TOP_K),
  );
  console.log(
    table([
      ['ranking', `evidence recall@${TOP_K} %`],
      ...rows,
      ['all signals, masking off', percent(unmasked.scores.evidenceRecall)],
    ]),
  );
}

async function inSessions(): Promise<void> {
  const results = await withTemporaryApp(readSettings(process.env), async ({ parts }) => {
    const loaded = await load(storeIn(parts), generateDialogues(1, 10));
    const systems = {
      memveil: router(parts, 'auto'),
      'last 20 messages': lastMessages(parts, 20),
      'plain vector search': plainVectors(parts),
    };
    const scored: Record<string, Scores> = {};
    for (const [name, system] of Object.entries(systems))
      scored[name] = (await evaluate(loaded, system, TOP_K)).scores;
    return scored;
  });
  console.log(`Ten generated dialogues of 50 steps:\n\n${scoresTable(results, TOP_K)}`);
}

async function inRussian(): Promise<void> {
  const dialogues = readDialogues(fileURLToPath(new URL('data/dialogues-ru.jsonl', import.meta.url)));
  const results: Record<string, Scores> = {};
  for (const [name, model] of Object.entries({
    'default embedder': '',
    'multilingual embedder': MULTILINGUAL_EMBEDDING_MODEL,
  })) {
    results[name] = await withTemporaryApp(
      readSettings({ ...process.env, MEMVEIL_EMBEDDER_MODEL: model }),
      async ({ parts }) => {
        return (await evaluate(await load(storeIn(parts), dialogues), router(parts, 'auto'), 5)).scores;
      },
    );
  }
  console.log(`Russian support dialogues:\n\n${scoresTable(results, 5)}`);
}
