import { randomBytes, randomUUID } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Blind, Sealed, SpaceId } from '../../src/domain/brands.js';
import { closeStores, createStores, type Stores } from '../../src/stores/stores.js';
import { temporaryFolder } from '../support/files.js';

export const time = { now: 1000 };

/** Every adapter is listed here, and runs its port's suite unchanged. Each call gives new, empty stores. */
const ADAPTERS: Record<string, () => Stores> = {
  embedded: () => createStores(temporaryFolder(), () => time.now),
};

export function conformance<Port extends keyof Stores>(
  port: Port,
  suite: (open: () => Promise<Stores[Port]>) => void,
) {
  describe.each(Object.entries(ADAPTERS))(`the ${port} port on the %s stores`, (_name, create) => {
    function unprepared() {
      const stores = create();
      onTestFinished(() => closeStores(stores));
      return stores[port];
    }

    suite(async () => {
      const store = unprepared();
      if ('prepare' in store) await store.prepare('installation-1');
      return store;
    });

    if (port === 'cache') return;
    it('has no stamp until it is prepared, and then keeps its first', async () => {
      const store = unprepared() as Stores['graph'];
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
