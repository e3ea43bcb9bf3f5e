import type { Dialogue } from '../../dist/eval/data-set.js';
import { evaluate, load } from '../../dist/eval/evaluate.js';
import { evidenceRecall, mean } from '../../dist/eval/measures.js';
import { percent, table } from '../../dist/eval/report.js';
import { routerSystem, storeIn } from '../../dist/eval/systems.js';
import { withFolder } from '../support/files.js';
import { ratio, spread } from '../support/timing.js';
import { HISTORY, timeRecall, TOP_K, WARM_UP } from './latency.js';
import { fillMem0, openMem0, remembering, timeSearch } from './mem0.js';
import type { Crowd } from './people.js';
import type { Site } from './site.js';

const TIMED = 300;
/** One store for all users takes seconds a search, so it gets only every so-manieth question. */
const ONE_STORE_EVERY = 60;

/** The same questions go to memveil and to mem0 in turn. */
export async function race(site: Site, dialogues: readonly Dialogue[], crowd: Crowd): Promise<void> {
  await withFolder(async (folder) => {
    const own = await fillMem0(folder, site.embedder, dialogues, crowd);
    const shared = await openMem0(folder, 'shared', site.embedder);
    for (const [userId, store] of own) shared.copy(store, userId, userId);
    const [ours, perUser, oneStore]: [number[], number[], number[]] = [[], [], []];
    for (const [i, ask] of crowd.asks(WARM_UP + TIMED).entries()) {
      // mem0 goes first, or the worker would still have the pass that masked the query.
      const times = [
        await timeSearch(own.get(ask.userId), ask),
        await timeRecall(site, ask, HISTORY),
      ] as const;
      if (i < WARM_UP) continue;
      perUser.push(times[0]);
      ours.push(times[1]);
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
