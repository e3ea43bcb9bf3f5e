import { openApp, storesFor, type App, type AppOptions } from '../app.js';
import { createLog } from '../settings/log.js';
import { readSettings, type Settings } from '../settings/settings.js';
import { closeStores, type Stores } from '../stores/stores.js';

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

/** Opens only the stores, for a command that must work where the installation is missing or broken. */
export async function withStores<T>(settings: Settings, work: (stores: Stores) => Promise<T>): Promise<T> {
  const stores = storesFor(settings, createLog(settings));
  try {
    return await work(stores);
  } finally {
    await closeStores(stores);
  }
}
