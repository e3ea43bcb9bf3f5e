import type { Dialogue } from '../../dist/eval/data-set.js';
import { withFolder } from '../support/files.js';
import { measureCold } from './cold.js';
import { fill } from './fill.js';
import { fillForLatency, measureLatency } from './latency.js';
import { crowdOf, type Crowd } from './people.js';
import { race } from './race.js';
import { NO_TAGGER, SET_UPS, withSite } from './site.js';

const USERS = 100;
const COLD_USERS = 10;

/** Recall on the embedded stores: against its floor, against mem0, and of a user who is not in memory. */
export function run(dialogues: readonly Dialogue[]): Promise<void> {
  return withFolder(async (folder) => {
    const stores = { MEMVEIL_DATA_DIR: folder };
    const large = (): Crowd => crowdOf(dialogues, COLD_USERS, 10_000, 'cold');
    await fillForLatency(stores, dialogues, USERS);
    await fill(stores, large().cohorts);

    for (const [name, models] of SET_UPS) {
      console.log(`${name}:\n`);
      await withSite({ ...stores, ...models }, (site) => measureLatency(site, dialogues, USERS));
      await withSite({ ...stores, ...models }, (site) =>
        measureCold(site, large(), crowdOf(dialogues, USERS / 10, 1000)),
      );
    }
    await withSite({ ...stores, ...NO_TAGGER }, (site) =>
      race(site, dialogues, crowdOf(dialogues, USERS, 1000)),
    );
  });
}
