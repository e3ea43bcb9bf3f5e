import { load } from '../../src/eval/load.js';
import { table } from '../../src/eval/report.js';
import { chunks } from '../../src/platform/lists.js';
import { distinctQueries, readLocomo, userWith } from '../support/locomo.js';
import { recallOn, storeOn, withServer, type Server } from '../support/server.js';
import { median, ratio, timed } from '../support/timing.js';

const MEMORIES = 1000;
const WARM_UP = 40;
const BLOCK = 20;
const TOP_KS = [undefined, 10];

/** Times a warm recall on this build and on the one whose command is at `cli`. */
export async function against(cli: string, locomo: string): Promise<void> {
  const dialogues = readLocomo(locomo);
  const user = userWith(MEMORIES, dialogues);
  const queries = distinctQueries(dialogues);

  async function timesOf(server: Server, block: readonly string[], topK?: number): Promise<number[]> {
    const request = { userId: user.userId, now: user.turns.at(-1)?.at, topK };
    const times: number[] = [];
    for (const query of block) {
      const { result, ms } = await timed(() => recallOn(server)({ ...request, query }));
      if (result.degraded.length > 0)
        throw new Error(`A recall went without: ${result.degraded.join(', ')}.`);
      times.push(ms);
    }
    return times;
  }

  async function race(ours: Server, theirs: Server): Promise<string[][]> {
    for (const server of [ours, theirs]) await load(storeOn(server), [user]);
    for (const server of [ours, theirs]) await timesOf(server, queries.slice(0, WARM_UP));
    const rows: string[][] = [];
    for (const [place, topK] of TOP_KS.entries()) {
      // No server gets a query twice, so none finds its vector in the cache.
      const own = queries.slice(WARM_UP).filter((_, i) => i % TOP_KS.length === place);
      const [here, there]: [number[], number[]] = [[], []];
      const sides = [
        [ours, here],
        [theirs, there],
      ] as const;
      for (const [i, block] of chunks(own, BLOCK).entries())
        for (const [server, times] of i % 2 === 0 ? sides : sides.toReversed())
          times.push(...(await timesOf(server, block, topK)));
      const medians = [here, there].map((times) => median(times).toFixed(2));
      rows.push([
        topK === undefined ? 'no topK' : `topK ${topK}`,
        String(own.length),
        ...medians,
        ratio(here, there),
      ]);
    }
    return rows;
  }

  const rows = await withServer({}, (ours) => withServer({}, (theirs) => race(ours, theirs), cli));
  const header = [
    `warm recall, ${MEMORIES} memories`,
    'queries',
    'this build, median ms',
    'the other, median ms',
    'ratio',
  ];
  console.log(table([header, ...rows]));
}
