import { openApp } from '../../src/app.js';
import { plainSearches } from '../../src/eval/baselines.js';
import { askAll } from '../../src/eval/evaluate.js';
import type { Outcome } from '../../src/eval/judge.js';
import { storeIn } from '../../src/eval/systems.js';
import { itemAt } from '../../src/platform/lists.js';
import type { Services } from '../../src/services.js';
import { createLog } from '../../src/settings/log.js';
import { readSettings } from '../../src/settings/settings.js';
import { inheritedEnvironment } from '../support/environment.js';
import { recallOn, storeOn, withServer } from '../support/server.js';
import type { RecallSet } from './sets.js';
import { withStored } from './stored.js';

export interface Measured {
  set: RecallSet;
  memveil: Outcome[];
  baselines: Record<string, Outcome[]>;
}

/** The server answers over HTTP. The baselines then search the same stored passages in this process. */
export function measure(set: RecallSet): Promise<Measured> {
  const { name, file, setting, read } = set;
  const dialogues = read(file);
  return withStored(name, dialogues, async (withCopy) => {
    const served = await withCopy((dataDir, origins) =>
      withServer({ MEMVEIL_DATA_DIR: dataDir }, (server) =>
        askAll({ dialogues, origins, store: storeOn(server) }, [{ system: recallOn(server), setting }]),
      ),
    );
    const baselines = await withCopy((dataDir, origins) =>
      withParts(dataDir, async (services) => {
        const systems = Object.entries(plainSearches(services));
        const trials = systems.map(([, system]) => ({ system, setting }));
        const outcomes = await askAll({ dialogues, origins, store: storeIn(services) }, trials);
        return Object.fromEntries(systems.map(([label], i) => [label, itemAt(outcomes, i)]));
      }),
    );
    return { set, memveil: itemAt(served, 0), baselines };
  });
}

async function withParts<T>(dataDir: string, work: (services: Services) => Promise<T>): Promise<T> {
  const settings = readSettings({ ...inheritedEnvironment(), MEMVEIL_DATA_DIR: dataDir });
  const app = await openApp(settings, { mode: 'existing', log: createLog(settings) });
  try {
    await app.models.start(() => {});
    const problems = app.models.problems();
    if (problems.length > 0) throw new Error(problems.join(' '));
    return await work(app.services);
  } finally {
    await app.close();
  }
}
