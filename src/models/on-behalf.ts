/** Tells the model worker whose work a call is, so that tenants take turns there. */
import { AsyncLocalStorage } from 'node:async_hooks';

const current = new AsyncLocalStorage<string>();

/** Tracking slows every promise on Node 20. So the first tenant goes unnamed, and a lone tenant pays nothing. */
let unnamed: string | undefined;

export function onBehalfOf<T>(tenant: string, work: () => T): T {
  unnamed ??= tenant;
  return tenant === unnamed ? work() : current.run(tenant, work);
}

/** Empty for the first tenant, and for background work. */
export function currentParty(): string {
  return current.getStore() ?? '';
}
