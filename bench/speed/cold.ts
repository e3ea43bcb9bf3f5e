import { setImmediate } from 'node:timers/promises';
import { DEFAULT_TENANT } from '../../dist/domain/access.js';
import { isMemory, MEMORY_KINDS, type MemoryRecord } from '../../dist/domain/records.js';
import { table } from '../../dist/eval/report.js';
import { termsOf } from '../../dist/language/terms.js';
import { openMemory } from '../../dist/vault/bodies.js';
import { median, ratio, spread, timed } from '../support/timing.js';
import { HISTORY, timeRecall, WARM_UP } from './latency.js';
import type { Crowd } from './people.js';
import type { Site } from './site.js';

/**
 * The `large` users have not been used since the process began. Half of them are recalled with nothing else going
 * on, and half while `bystander` recalls without a pause.
 */
export async function measureCold(site: Site, large: Crowd, bystander: Crowd): Promise<void> {
  const undisturbed: number[] = [];
  for (const ask of bystander.asks(2 * WARM_UP)) undisturbed.push(await timeRecall(site, ask, HISTORY));

  const asks = large.asks(large.userIds.length);
  const [first, floors, meanwhile]: [number[], number[], number[]] = [[], [], []];
  for (const ask of asks.splice(0, asks.length / 2)) {
    first.push(await timeRecall(site, ask, HISTORY));
    floors.push(await timeOpening(site, ask.userId));
  }
  for (const ask of asks) {
    const loading = { done: false };
    const recalled = timeRecall(site, ask, HISTORY).finally(() => (loading.done = true));
    while (!loading.done) {
      // A request arrives in a turn of the event loop, and the wait for that turn counts.
      for (const other of bystander.asks(1))
        meanwhile.push((await timed(() => setImmediate().then(() => timeRecall(site, other, HISTORY)))).ms);
    }
    await recalled;
  }

  console.log(
    table([
      ['a user of 10,000 who is not in memory', 'median ms', 'p99 ms', 'alone, median', 'ratio'],
      [
        'the first recall, against opening and tokenising',
        ...spread(first),
        median(floors).toFixed(2),
        ratio(first, floors),
      ],
      [
        "another user's recalls meanwhile",
        ...spread(meanwhile),
        median(undisturbed.slice(WARM_UP)).toFixed(2),
        ratio(meanwhile, undisturbed.slice(WARM_UP)),
      ],
    ]),
  );
}

/** Decrypting the records and finding their terms. Reading them from the ledger is not counted. */
async function timeOpening({ app: { services } }: Site, userId: string): Promise<number> {
  const space = await services.spaces.find(await services.tenants.user(DEFAULT_TENANT, userId));
  if (!space) throw new Error('The user is not stored.');
  const records: MemoryRecord[] = [];
  for await (const page of space.records.pages({
    kinds: MEMORY_KINDS,
    labels: [],
    liveAt: services.clock(),
    limit: 500,
  }))
    records.push(...page.filter(isMemory));
  const { ms } = await timed(async () => {
    for (const record of records) termsOf(openMemory(space, record).text);
  });
  return ms;
}
