import { setImmediate } from 'node:timers/promises';
import { table } from '../../dist/eval/report.js';
import { median, ratio, spread, timed } from '../support/timing.js';
import { HISTORY, timeRecall, WARM_UP } from './latency.js';
import type { Ask, Crowd } from './people.js';
import type { Site } from './site.js';

const LATER_RECALLS = 20;

/**
 * The `large` users have not been used since the process began. Half of them are recalled with nothing else going
 * on, and half while `bystander` recalls without a pause.
 */
export async function measureCold(site: Site, large: Crowd, bystander: Crowd): Promise<void> {
  // A request arrives in a turn of the event loop, and the wait for that turn counts.
  const timeArrival = async (ask: Ask): Promise<number> =>
    (await timed(() => setImmediate().then(() => timeRecall(site, ask, HISTORY)))).ms;
  for (const ask of bystander.asks(2 * WARM_UP)) await timeArrival(ask);

  const asks = large.asks(large.userIds.length * (1 + LATER_RECALLS));
  const [first, later, undisturbed, meanwhile]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (const [i, userId] of large.userIds.entries()) {
    const [ask, ...others] = asks.filter((own) => own.userId === userId);
    if (!ask) continue;
    if (i % 2 === 0) {
      first.push(await timeRecall(site, ask, HISTORY));
      for (const other of others) later.push(await timeRecall(site, other, HISTORY));
      continue;
    }
    for (const other of bystander.asks(LATER_RECALLS)) undisturbed.push(await timeArrival(other));
    const loading = { done: false };
    const recalled = timeRecall(site, ask, HISTORY).finally(() => (loading.done = true));
    while (!loading.done) for (const other of bystander.asks(1)) meanwhile.push(await timeArrival(other));
    await recalled;
  }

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
      row("another user's recalls meanwhile", meanwhile, undisturbed),
    ]),
  );
}
