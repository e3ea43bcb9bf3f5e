import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { RecallReply } from '../../dist/contract/recall.js';
import type { Dialogue } from '../../dist/eval/data-set.js';
import { table } from '../../dist/eval/report.js';
import { megabytesIn, withFolder } from '../support/files.js';
import { withServer, type Server } from '../support/server.js';
import { ratio, spread, timed } from '../support/timing.js';
import { fill } from './fill.js';
import { TOP_K, WARM_UP } from './latency.js';
import { crowdOf, type Ask } from './people.js';
import type { Environment } from './site.js';
import { soak } from './soak.js';

const MEMORIES_EACH = 100;
const STARTS = 5;
const SOAK_MINUTES = 5;

/** A store of 100,000 memories against the same store grown to 1,000,000, and then a soak of the larger. */
export function run(dialogues: readonly Dialogue[]): Promise<void> {
  return withFolder(async (folder) => {
    const [small, large] = [join(folder, 'small'), join(folder, 'large')];
    const watched = crowdOf(dialogues, 5, 1000);
    const asks = watched.asks(WARM_UP + 400);
    const early = crowdOf(dialogues, 950, MEMORIES_EACH, 'early');
    const late = crowdOf(dialogues, 9045, MEMORIES_EACH, 'late');
    await fill({ MEMVEIL_DATA_DIR: small }, dialogues, [...watched.cohorts, ...early.cohorts]);
    cpSync(small, large, { recursive: true });
    await fill({ MEMVEIL_DATA_DIR: large }, dialogues, late.cohorts);

    const sizes = [small, large].map((dataDir) => ({ MEMVEIL_DATA_DIR: dataDir }));
    const [smaller = {}, larger = {}] = sizes;
    const recalls = await withServer(smaller, (one) =>
      withServer(larger, (other) => timeInTurn([one, other], asks)),
    );
    const starts = await timeStarts(sizes);
    const row = (name: string, [before = [], after = []]: number[][]): string[] => [
      name,
      ...spread(before),
      ...spread(after),
      ratio(after, before),
    ];
    console.log(
      table([
        ['memories in the store', '100,000: median ms', 'p99', '1,000,000: median ms', 'p99', 'ratio'],
        row('history, a user of 1,000', recalls),
        row('start-up', starts),
      ]),
    );
    console.log(`On disk: ${megabytesIn(small).toFixed(0)} MB and ${megabytesIn(large).toFixed(0)} MB\n`);

    const userIds = [...watched.userIds, ...early.userIds, ...late.userIds];
    await withServer(larger, (server) => soak(server, userIds, dialogues, SOAK_MINUTES));
  });
}

async function timeInTurn(servers: readonly Server[], asks: readonly Ask[]): Promise<number[][]> {
  const sides = servers.map((server) => ({ server, times: [] as number[] }));
  for (const [i, ask] of asks.entries()) {
    for (const { server, times } of i % 2 === 0 ? sides : sides.toReversed()) {
      const request = { ...ask, intent: 'historical_context', topK: TOP_K };
      const { result, ms } = await timed(() => server.post<RecallReply>('/recall', request));
      if (!result.route.searched.includes('vector') || result.degraded.length > 0)
        throw new Error('A recall fell short.');
      times.push(ms);
    }
  }
  return sides.map(({ times }) => times.slice(WARM_UP));
}

async function timeStarts(installations: readonly Environment[]): Promise<number[][]> {
  const sides = installations.map((environment) => ({ environment, times: [] as number[] }));
  for (let round = 0; round < STARTS; round++)
    for (const { environment, times } of sides)
      times.push(await withServer(environment, async ({ startMs }) => startMs));
  return sides.map(({ times }) => times);
}
