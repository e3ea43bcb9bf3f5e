import type { Dialogue } from '../../dist/eval/data-set.js';
import { table } from '../../dist/eval/report.js';
import { ratio, spread, timed } from '../support/timing.js';
import { fill } from './fill.js';
import { ASKING_FOR_FACTS, ASKING_FOR_NOTHING, crowdOf, inTurn, PROFILE, type Ask } from './people.js';
import { withSite, type Environment, type Site } from './site.js';

export const TOP_K = 10;
/** The first recalls of each kind load the users, and are left out. */
export const WARM_UP = 200;
const TIMED = 550;
/** Code that runs once in a request is optimised only after many of them. */
const COMPILER_WARM_UP = 1500;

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
  await fill(environment, dialogues, [...many.cohorts, ...crowdOf(dialogues, 1, 10_000).cohorts]);
  await withSite(environment, async ({ memveil }) => {
    for (const userId of many.userIds) await memveil.facts.state({ userId, facts: PROFILE });
  });
}

/** One recall at a time. Its floor is the time for which it waited for the model worker. */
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
    for (const ask of asks) {
      recalls.push(await timeRecall(site, ask, route));
      floors.push(site.takeModelCalls().reduce((sum, { ms }) => sum + ms, 0));
    }
    const [own, floor] = [recalls.slice(WARM_UP), floors.slice(WARM_UP)];
    rows.push([name, ...spread(own), ...spread(floor), ratio(own, floor)]);
  }
  console.log(table([['recall', 'median ms', 'p99 ms', 'its model calls, median', 'p99', 'ratio'], ...rows]));
}

export async function timeRecall({ memveil }: Site, ask: Ask, { intent, searched }: Route): Promise<number> {
  const { result, ms } = await timed(() => memveil.recall({ ...ask, intent, topK: TOP_K }));
  if (result.route.searched.join() !== searched || result.degraded.length > 0)
    throw new Error(`"${ask.query}" did not take the route that is being timed.`);
  return ms;
}
