import { LRUCache } from 'lru-cache';
import type { Sealed, SpaceId } from '../../domain/brands.js';
import type { Clock, Instant } from '../../platform/time.js';
import { REMOVAL_LIFETIME, type Cache } from './port.js';

const ENTRY_OVERHEAD_BYTES = 600;

/** The embedded cache, inside this process. */
export function memoryCache(clock: Clock, maxBytes: number = 16 * 1024 * 1024): Cache {
  const namesIn = new Map<SpaceId, Set<string>>();
  const removedAt = new LRUCache<SpaceId, number>({ max: 10_000, ttl: REMOVAL_LIFETIME });
  const entries = new LRUCache<string, { space: SpaceId; value: Sealed; expiresAt: Instant }>({
    maxSize: maxBytes,
    sizeCalculation: ({ value }) => value.byteLength + ENTRY_OVERHEAD_BYTES,
    dispose({ space }, name) {
      const names = namesIn.get(space);
      names?.delete(name);
      if (names?.size === 0) namesIn.delete(space);
    },
  });

  return {
    adapter: 'memory',
    location: 'this process',

    async get(space, key) {
      const entry = entries.get(`${space}/${key}`);
      return entry && entry.expiresAt > clock() ? entry.value : null;
    },

    async set({ id: space, version }, key, value, lifetimeMs) {
      if (version <= (removedAt.get(space) ?? -1)) return;
      const name = `${space}/${key}`;
      entries.set(name, { space, value: unpooled(value), expiresAt: clock() + lifetimeMs });
      if (entries.has(name)) namesIn.set(space, (namesIn.get(space) ?? new Set<string>()).add(name));
    },

    async removeSpace({ id: space, version }) {
      removedAt.set(space, Math.max(version, removedAt.get(space) ?? 0));
      for (const name of namesIn.get(space) ?? []) entries.delete(name);
    },

    count: async (space) => namesIn.get(space)?.size ?? 0,
    async clear() {
      entries.clear();
      removedAt.clear();
    },
    ping: async () => {},
    close: async () => entries.clear(),
  };
}

/** Node slices small buffers from a shared 8 kB pool. Caching one slice would keep the whole pool alive. */
function unpooled(value: Sealed): Sealed {
  return Buffer.alloc(value.byteLength, value) as Sealed;
}
