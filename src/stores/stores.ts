import { join } from 'node:path';
import type { Clock } from '../domain/time.js';
import { memoryCache } from './cache/memory.js';
import type { Cache } from './cache/port.js';
import type { GraphStore } from './graph/port.js';
import { sqliteGraph } from './graph/sqlite.js';
import type { KeyStore } from './keys/port.js';
import { sqlKeyStore } from './keys/sql.js';
import type { Ledger } from './ledger/port.js';
import { sqlLedger } from './ledger/sql/ledger.js';
import { sqliteFile } from './sql/sqlite.js';
import type { VectorStore } from './vector/port.js';
import { sqliteVectors } from './vector/sqlite.js';

export interface Stores {
  ledger: Ledger;
  keys: KeyStore;
  graph: GraphStore;
  vector: VectorStore;
  cache: Cache;
}

export const STORE_NAMES = ['ledger', 'keys', 'graph', 'vector', 'cache'] as const;

/** The one place that knows the adapters. Nothing is opened until it is used. */
export function createStores(dataDir: string, clock: Clock): Stores {
  return {
    ledger: sqlLedger(sqliteFile(join(dataDir, 'ledger.db'))),
    keys: sqlKeyStore(sqliteFile(join(dataDir, 'keys', 'keys.db'))),
    graph: sqliteGraph(join(dataDir, 'graph.db')),
    vector: sqliteVectors(join(dataDir, 'vector.db')),
    cache: memoryCache(clock),
  };
}

export async function closeStores(stores: Stores): Promise<void> {
  await Promise.allSettled(STORE_NAMES.map((name) => stores[name].close()));
}
