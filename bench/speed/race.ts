import type { Dialogue } from '../../dist/eval/data-set.js';
import { evaluate, load } from '../../dist/eval/evaluate.js';
import { evidenceRecall, mean } from '../../dist/eval/measures.js';
import { percent, table } from '../../dist/eval/report.js';
import { routerSystem, storeIn } from '../../dist/eval/systems.js';
import { itemAt } from '../../dist/platform/lists.js';
import { withFolder } from '../support/files.js';
import { ratio, spread, timed } from '../support/timing.js';
import { remembering } from './fill.js';
import { HISTORY, timeRecall, TOP_K, WARM_UP } from './latency.js';
import { openMem0, type Mem0 } from './mem0.js';
import type { Ask, Crowd } from './people.js';
import type { Site } from './site.js';

const TIMED = 500;
/** One store for all users takes seconds a search, so it gets only every so-manieth question. */
const ONE_STORE_EVERY = 50;

/** The same questions go to memveil and to mem0 in turn. */
export async function race(site: Site, dialogues: readonly Dialogue[], crowd: Crowd): Promise<void> {
  await withFolder(async (folder) => {
    const { own, shared } = await fillMem0(folder, site, crowd);
    const [ours, perUser, oneStore]: [number[], number[], number[]] = [[], [], []];
    for (const [i, ask] of crowd.asks(WARM_UP + TIMED).entries()) {
      const times = [
        await timeRecall(site, ask, HISTORY),
        await timeSearch(own.get(ask.userId), ask),
      ] as const;
      if (i < WARM_UP) continue;
      ours.push(times[0]);
      perUser.push(times[1]);
      if (i % ONE_STORE_EVERY === 0) oneStore.push(await timeSearch(shared, ask));
    }
    const [found, foundByMem0] = [
      await recallAtTen(site, dialogues),
      await recallOfMem0(folder, site, dialogues),
    ];
    console.log(
      table([
        [
          `history, ${crowd.userIds.length} users of 1,000`,
          'median ms',
          'p99 ms',
          'ratio',
          `recall@${TOP_K} %`,
        ],
        ['memveil', ...spread(ours), '', percent(found)],
        ['mem0, a store for each user', ...spread(perUser), ratio(perUser, ours), percent(foundByMem0)],
        ['mem0, one store', ...spread(oneStore), ratio(oneStore, ours), ''],
      ]),
    );
  });
}

/** Of the conversations as they are, one user each. */
export async function recallAtTen(
  { app: { services } }: Site,
  dialogues: readonly Dialogue[],
): Promise<number> {
  const loaded = await load(storeIn(services), dialogues);
  return (await evaluate(loaded, routerSystem(services, 'historical_context'), TOP_K)).scores.evidenceRecall;
}

async function recallOfMem0(
  folder: string,
  { embedder }: Site,
  dialogues: readonly Dialogue[],
): Promise<number> {
  const scores: number[] = [];
  for (const [i, { userId, turns, questions }] of dialogues.entries()) {
    const store = await openMem0(folder, `dialogue-${i}`, remembering(embedder));
    for (const turn of turns) await store.add(userId, turn);
    for (const { query, evidence } of questions.filter((question) => question.evidence.length > 0))
      scores.push(evidenceRecall(evidence, await store.search({ userId, query }, TOP_K)));
  }
  return mean(scores);
}

async function fillMem0(
  folder: string,
  { embedder }: Site,
  { cohorts }: Crowd,
): Promise<{ own: Map<string, Mem0>; shared: Mem0 }> {
  const [own, shared] = [new Map<string, Mem0>(), await openMem0(folder, 'shared', embedder)];
  for (const [i, { turns, userIds }] of cohorts.entries()) {
    const [original, first] = [
      await openMem0(folder, `cohort-${i}`, remembering(embedder)),
      itemAt(userIds, 0),
    ];
    for (const turn of turns) await original.add(first, turn);
    for (const userId of userIds) {
      const store = await openMem0(folder, userId, embedder);
      for (const target of [store, shared]) target.copy(original, first, userId);
      own.set(userId, store);
    }
  }
  return { own, shared };
}

async function timeSearch(store: Mem0 | undefined, ask: Ask): Promise<number> {
  const { result, ms } = await timed(async () => store?.search(ask, TOP_K));
  if (!result?.length) throw new Error(`mem0 found nothing for "${ask.query}".`);
  return ms;
}
