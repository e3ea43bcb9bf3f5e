import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openApp, type App } from '../app.js';
import { createModels, type Models } from '../models/models.js';
import { createLog } from '../settings/log.js';
import { readSettings, type Settings } from '../settings/settings.js';
import { progressBar } from './output.js';

/**
 * Runs `work` on a new installation in a temporary folder. Only the operator's model and policy settings are used,
 * so no real data is touched.
 */
export async function withTemporaryApp<T>(
  { models: modelSettings, policies }: Pick<Settings, 'models' | 'policies'>,
  work: (app: App) => Promise<T>,
  adapt: (models: Models) => Models = (models) => models,
): Promise<T> {
  const dataDir = await mkdtemp(join(tmpdir(), 'memveil-'));
  const settings = { ...readSettings({ MEMVEIL_DATA_DIR: dataDir }), models: modelSettings, policies };
  let app: App | undefined;
  try {
    app = await openApp(settings, {
      mode: 'create',
      log: createLog(settings),
      models: adapt(createModels(modelSettings, Date.now)),
    });
    await app.models.start(progressBar());
    for (const problem of app.models.problems()) console.error(problem);
    return await work(app);
  } finally {
    await app?.close();
    await rm(dataDir, { recursive: true, force: true });
  }
}
