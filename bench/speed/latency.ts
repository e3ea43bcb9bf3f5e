import type { Dialogue } from '../../dist/eval/data-set.js';
import { table } from '../../dist/eval/report.js';
import { chunks } from '../../dist/platform/lists.js';
import { composeMasked } from '../../dist/vault/passages.js';
import { ratio, spread, timed } from '../support/timing.js';
import { fill } from './fill.js';
import { ASKING_FOR_FACTS, ASKING_FOR_NOTHING, crowdOf, inTurn, PROFILE, type Ask } from './people.js';
import { NO_TAGGER, withSite, type Environment, type ModelCall, type Site } from './site.js';

export const TOP_K = 10;
/** The first recalls of each kind load the users, and are left out. */
export const WARM_UP = 200;
const TIMED = 550;
/** Code that runs once in a request is optimised only after many of them. */
const COMPILER_WARM_UP = 1500;
const BLOCK = 25;

interface Route {
  intent: 'auto' | 'historical_context';
  /** What each recall must have searched, or the figure would be another route's. */
  searched: string;
}

export const HISTORY: Route = { intent: 'historical_context', searched: 'vector,keyword' };

/** Fills the stores with so many users of 1,000 memories and 20 facts, and one of 10,000. */
export async function fillForLatency(
  environment: Environment,
  dialogues: readonly Dialogue[],
  users: number,
): Promise<void> {
  const many = crowdOf(dialogues, users, 1000);
  await fill(environment, [...many.cohorts, ...crowdOf(dialogues, 1, 10_000).cohorts]);
  await withSite({ ...environment, ...NO_TAGGER }, async ({ memveil }) => {
    for (const userId of many.userIds) await memveil.facts.state({ userId, facts: PROFILE });
  });
}

/** One recall at a time. Blocks of them take turns with their floors, so that both meet the same machine. */
export async function measureLatency(
  site: Site,
  dialogues: readonly Dialogue[],
  users: number,
): Promise<void> {
  const many = crowdOf(dialogues, users, 1000);
  for (const ask of many.asks(COMPILER_WARM_UP)) await timeRecall(site, ask, HISTORY);
  site.takeModelCalls();

  const kinds: [string, Ask[], Route][] = [
    [`history, ${users} users of 1,000 memories`, many.asks(WARM_UP + TIMED), HISTORY],
    ['history, a user of 10,000', crowdOf(dialogues, 1, 10_000).asks(WARM_UP + TIMED), HISTORY],
    [
      'a fact from the graph',
      inTurn(many.userIds, ASKING_FOR_FACTS),
      { intent: 'auto', searched: 'graph,vector,keyword' },
    ],
    ['none', inTurn(many.userIds, ASKING_FOR_NOTHING), { intent: 'auto', searched: '' }],
  ];
  const rows: string[][] = [];
  for (const [name, asks, route] of kinds) {
    const [recalls, floors]: [number[], number[]] = [[], []];
    for (const block of chunks(asks, BLOCK)) {
      const made: ModelCall[][] = [];
      for (const ask of block) {
        recalls.push(await timeRecall(site, ask, route));
        // A recall that embeds nothing is set against what embedding its query would have cost.
        const embed = (): Promise<unknown> => site.embedder.embed([composeMasked(ask.query)], 'query');
        made.push([...site.takeModelCalls(), ...(route === HISTORY ? [] : [embed])]);
      }
      for (const calls of made) floors.push((await timed(() => oneByOne(calls))).ms);
    }
    const [own, floor] = [recalls.slice(WARM_UP), floors.slice(WARM_UP)];
    rows.push([name, ...spread(own), ...spread(floor), ratio(own, floor)]);
  }
  console.log(table([['recall', 'median ms', 'p99 ms', 'models alone, median', 'p99', 'ratio'], ...rows]));
}

export async function timeRecall({ memveil }: Site, ask: Ask, { intent, searched }: Route): Promise<number> {
  const { result, ms } = await timed(() => memveil.recall({ ...ask, intent, topK: TOP_K }));
  if (result.route.searched.join() !== searched || result.degraded.length > 0)
    throw new Error(`"${ask.query}" did not take the route that is being timed.`);
  return ms;
}

async function oneByOne(calls: readonly ModelCall[]): Promise<void> {
  for (const call of calls) await call();
}
