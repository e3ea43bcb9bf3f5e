import type { Dialogue } from '../../dist/eval/data-set.js';
import { withFolder } from '../support/files.js';
import { measureCold } from './cold.js';
import { fill } from './fill.js';
import { drawGrowth, growingCrowds } from './growth.js';
import { fillForLatency, measureLatency } from './latency.js';
import { crowdOf } from './people.js';
import { race } from './race.js';
import { withSite } from './site.js';

const USERS = 100;
const COLD_USERS = 27;

/** Recall on the embedded stores: against its floor, of a user who is not in memory, and against mem0. */
export function run(dialogues: readonly Dialogue[]): Promise<void> {
  return withFolder(async (folder) => {
    const stores = { MEMVEIL_DATA_DIR: folder };
    const [large, growing] = [crowdOf(dialogues, COLD_USERS, 10_000, 'cold'), growingCrowds(dialogues)];
    await fillForLatency(stores, dialogues, USERS);
    await fill(
      stores,
      dialogues,
      [large, ...growing].flatMap(({ cohorts }) => cohorts),
    );

    await withSite(stores, async (site) => {
      await measureLatency(site, dialogues, USERS);
      await measureCold(site, folder, large, crowdOf(dialogues, USERS / 10, 1000));
      await drawGrowth(site, dialogues, growing);
      await race(site, dialogues, crowdOf(dialogues, USERS, 1000));
    });
  });
}
