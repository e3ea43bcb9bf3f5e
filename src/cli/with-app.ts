import { openApp, type App, type AppOptions } from '../app.js';
import { createLog } from '../log.js';
import { readSettings } from '../settings.js';

/** Opens the installation for one command. A server may be running on the same data meanwhile. */
export async function withApp<T>(mode: AppOptions['mode'], work: (app: App) => Promise<T>): Promise<T> {
  const settings = readSettings(process.env);
  const app = await openApp(settings, { mode, log: createLog(settings) });
  try {
    return await work(app);
  } finally {
    await app.close();
  }
}
