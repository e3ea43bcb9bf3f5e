import { openApp, storesFor, type App, type AppOptions } from '../app.js';
import { systemCaller } from '../auth/permissions.js';
import { Name } from '../contract/common.js';
import { parse } from '../contract/parse.js';
import type { Caller } from '../domain/access.js';
import { checkTenantExists } from '../forget/erasure/erase-tenant.js';
import type { Services } from '../services.js';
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

/** Opens the installation for a command on one existing tenant. `caller` has every right in that tenant. */
export function withTenant<T>(
  tenant: string,
  work: (services: Services, caller: Caller, app: App) => Promise<T>,
): Promise<T> {
  const caller = systemCaller('cli', parse(Name, tenant, 'the tenant'));
  return withApp('existing', async (app) => {
    await checkTenantExists(app.services, caller.tenant);
    return work(app.services, caller, app);
  });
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
