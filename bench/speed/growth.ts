import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Dialogue } from '../../dist/eval/data-set.js';
import { table } from '../../dist/eval/report.js';
import { itemAt } from '../../dist/platform/lists.js';
import { logChart } from '../support/chart.js';
import { withFolder } from '../support/files.js';
import { median } from '../support/timing.js';
import { HISTORY, timeRecall } from './latency.js';
import { fillMem0, timeSearch } from './mem0.js';
import { crowdOf, type Crowd } from './people.js';
import type { Site } from './site.js';

const SIZES = [100, 300, 1000, 3000, 10_000];
const USERS_OF_EACH = 5;
const LATER_RECALLS = 30;
const CHART = resolve('.cache', 'latency.svg');

/** The users of one size have the same memories. */
export function growingCrowds(dialogues: readonly Dialogue[]): Crowd[] {
  return SIZES.map((size) => crowdOf(dialogues.slice(0, 1), USERS_OF_EACH, size, 'growing'));
}

/** Times recalls for users of each size, on memveil and on mem0, and draws the medians. */
export async function drawGrowth(
  site: Site,
  dialogues: readonly Dialogue[],
  crowds: readonly Crowd[],
): Promise<void> {
  // These come first, because filling mem0's stores leaves garbage, and pushes our files out of the system's cache.
  const firsts: number[][] = crowds.map(() => []);
  for (const [i, crowd] of crowds.entries())
    for (const ask of crowd.asks(USERS_OF_EACH)) itemAt(firsts, i).push(await timeRecall(site, ask, HISTORY));

  const medians: number[][] = [];
  for (const [i, crowd] of crowds.entries()) {
    await withFolder(async (folder) => {
      const stores = await fillMem0(folder, site.embedder, dialogues, crowd);
      const [peer, later]: [number[], number[]] = [[], []];
      for (const ask of crowd.asks(LATER_RECALLS)) {
        peer.push(await timeSearch(stores.get(ask.userId), ask));
        later.push(await timeRecall(site, ask, HISTORY));
      }
      medians.push([peer, itemAt(firsts, i), later].map(median));
    });
  }

  const lines = ['mem0', 'memveil, first recall', 'memveil, later recalls'].map((name, i) => ({
    name,
    values: medians.map((own) => itemAt(own, i)),
  }));
  const rows = lines.map(({ name, values }) => [name, ...values.map((ms) => ms.toFixed(1))]);
  console.log(table([['median ms, by memories of the user', ...SIZES.map(String)], ...rows]));
  mkdirSync(dirname(CHART), { recursive: true });
  writeFileSync(CHART, logChart({ x: "the user's memories", y: 'median milliseconds' }, SIZES, lines));
  console.log(`The chart is in ${CHART}\n`);
}
