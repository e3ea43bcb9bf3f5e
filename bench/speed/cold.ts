import { setImmediate } from 'node:timers/promises';
import { table } from '../../dist/eval/report.js';
import { chunks, itemAt } from '../../dist/platform/lists.js';
import { cacheFilesIn, evictFilesIn } from '../support/page-cache.js';
import { median, ratio, spread, timed } from '../support/timing.js';
import { HISTORY, timeRecall, WARM_UP } from './latency.js';
import type { Ask, Crowd } from './people.js';
import type { Site } from './site.js';

const LATER_RECALLS = 20;

/**
 * The `large` users have not been used since the process began. A third of them are recalled with nothing else going
 * on, a third while `bystander` recalls without a pause, and the last third from the disk itself.
 */
export async function measureCold(site: Site, folder: string, large: Crowd, bystander: Crowd): Promise<void> {
  // A request arrives in a turn of the event loop, and the wait for that turn counts.
  const timeArrival = async (ask: Ask): Promise<number> =>
    (await timed(() => setImmediate().then(() => timeRecall(site, ask, HISTORY)))).ms;
  for (const ask of bystander.asks(2 * WARM_UP)) await timeArrival(ask);

  const asks = large.asks(large.userIds.length * (1 + LATER_RECALLS));
  const [alone = [], beside = [], onDisk = []] = chunks(
    large.userIds.map((userId) => asks.filter((ask) => ask.userId === userId)),
    Math.ceil(large.userIds.length / 3),
  );
  const [first, later, undisturbed, meanwhile]: [number[], number[], number[], number[]] = [[], [], [], []];
  cacheFilesIn(folder);
  for (const own of alone)
    for (const [i, ask] of own.entries())
      (i === 0 ? first : later).push(await timeRecall(site, ask, HISTORY));

  for (const own of beside) {
    for (const other of bystander.asks(LATER_RECALLS)) undisturbed.push(await timeArrival(other));
    const loading = { done: false };
    const recalled = timeRecall(site, itemAt(own, 0), HISTORY).finally(() => (loading.done = true));
    while (!loading.done) for (const other of bystander.asks(1)) meanwhile.push(await timeArrival(other));
    await recalled;
  }

  const fromDisk: number[] = [];
  for (const own of onDisk) {
    evictFilesIn(folder);
    fromDisk.push(await timeRecall(site, itemAt(own, 0), HISTORY));
  }
  cacheFilesIn(folder);

  const row = (name: string, times: number[], usual: number[]): string[] => [
    name,
    ...spread(times),
    median(usual).toFixed(2),
    ratio(times, usual),
  ];
  console.log(
    table([
      ['a user of 10,000 who is not in memory', 'median ms', 'p99 ms', 'otherwise, median', 'ratio'],
      row('the first recall, against the later ones', first, later),
      row('the same, read from the disk', fromDisk, later),
      row("another user's recalls meanwhile", meanwhile, undisturbed),
    ]),
  );
}
