import { randomBytes, randomUUID } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Blind, Sealed, SpaceId } from '../../src/domain/brands.js';
import { readSettings } from '../../src/settings/settings.js';
import { closeStores, createStores, type Stores } from '../../src/stores/stores.js';
import { temporaryFolder } from '../support/files.js';
import { storesOf } from '../support/stack.js';

export const time = { now: 1000 };

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

/** Adapters for these settings, closed when the test ends. */
export function storesWith(environment: Record<string, string>, size = 5) {
  const stores = createStores(readSettings(environment).stores, {
    clock: () => time.now,
    log: SILENT,
    vectorSize: async () => size,
  });
  // The suites' spaces are in no ledger.
  stores.ledger.spaces.tenantOf = async (space) => (space < '8' ? 'acme' : 'other');
  onTestFinished(() => closeStores(stores));
  return stores;
}

/** Every adapter runs its port's suite unchanged. Each `open` gives a new, empty store. */
export function conformance<Port extends keyof Stores>(
  port: Port,
  suite: (open: () => Promise<Stores[Port]>) => void,
) {
  describe(`the ${port} port`, () => {
    async function unprepared() {
      const folder = temporaryFolder();
      return storesWith({ MEMVEIL_DATA_DIR: folder, ...(await storesOf(folder, port)) })[port];
    }

    suite(async () => {
      const store = await unprepared();
      if ('prepare' in store) await store.prepare('installation-1');
      return store;
    });

    if (port === 'cache') return;
    it('can be prepared by several at once', async () => {
      const store = (await unprepared()) as Stores['graph'];
      await Promise.all([1, 2, 3].map(() => store.inspect()));
      await Promise.all([1, 2, 3].map(() => store.prepare('installation-1')));
      expect(await store.inspect()).toBe('installation-1');
    });

    it('has no stamp until it is prepared, and then keeps its first', async () => {
      const store = (await unprepared()) as Stores['graph'];
      expect(await store.inspect()).toBeNull();
      await store.prepare('installation-1');
      await store.prepare('installation-2');
      expect(await store.inspect()).toBe('installation-1');
      await expect(store.ping()).resolves.toBeUndefined();
    });
  });
}

export const newSpace = () => randomUUID() as SpaceId;
export const blind = (name: string) => Buffer.from(name.padEnd(16)).toString('hex') as Blind;
export const sealed = () => randomBytes(40) as Sealed;
