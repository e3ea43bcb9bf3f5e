import { join } from 'node:path';
import type { Log } from '../platform/log.js';
import type { Clock } from '../platform/time.js';
import { memoryCache } from './cache/memory.js';
import type { Cache } from './cache/port.js';
import { redisCache } from './cache/redis.js';
import { neo4jGraph } from './graph/neo4j.js';
import type { GraphStore } from './graph/port.js';
import { sqliteGraph } from './graph/sqlite.js';
import type { KeyStore } from './keys/port.js';
import { sqlKeyStore } from './keys/sql.js';
import type { Ledger } from './ledger/port.js';
import { sqlLedger } from './ledger/sql/ledger.js';
import type { Address } from './remote.js';
import type { SqlDatabase } from './sql/database.js';
import { postgresDatabase } from './sql/postgres.js';
import { sqliteFile } from './sql/sqlite.js';
import { STORE_NAMES, type StoreName } from './store.js';
import type { StoreUrl } from './urls.js';
import type { VectorSize } from './vector/container.js';
import type { VectorStore } from './vector/port.js';
import { qdrantVectors } from './vector/qdrant/store.js';
import { s3Vectors } from './vector/s3/store.js';
import { sqliteVectors } from './vector/sqlite/store.js';

export interface Stores {
  ledger: Ledger;
  keys: KeyStore;
  graph: GraphStore;
  vector: VectorStore;
  cache: Cache;
}

export interface StoreSettings {
  dataDir: string;
  /** A store with no URL is embedded. */
  urls: Partial<Record<StoreName, StoreUrl>>;
  /** The timeout of one call to a remote store, in milliseconds. */
  deadline: number;
  /** The pool size for each PostgreSQL database. */
  connections: number;
}

const FILES = { ledger: 'ledger.db', keys: join('keys', 'keys.db'), graph: 'graph.db', vector: 'vector.db' };

/** The one place that knows the adapters. Nothing is loaded or opened until it is used. */
export function createStores(
  settings: StoreSettings,
  { clock, log, vectorSize }: { clock: Clock; log: Log; vectorSize: VectorSize },
): Stores {
  const ledger = sqlLedger(databaseOf(settings, 'ledger', log));
  const graph = addressOf(settings, 'graph', log);
  const vector = addressOf(settings, 'vector', log);
  const cache = addressOf(settings, 'cache', log);
  return {
    ledger,
    keys: sqlKeyStore(databaseOf(settings, 'keys', log)),
    graph: graph ? neo4jGraph(graph) : sqliteGraph(embeddedFile(settings, 'graph')),
    vector: !vector
      ? sqliteVectors(embeddedFile(settings, 'vector'))
      : settings.urls.vector?.service === 'qdrant'
        ? qdrantVectors(vector, vectorSize)
        : s3Vectors(vector, vectorSize, (space) => ledger.spaces.tenantOf(space)),
    cache: cache ? redisCache(cache, clock) : memoryCache(clock),
  };
}

export async function closeStores(stores: Stores): Promise<void> {
  await Promise.allSettled(STORE_NAMES.map((name) => stores[name].close()));
}

export function databaseOf<Schema>(
  settings: StoreSettings,
  name: 'ledger' | 'keys',
  log: Log,
): SqlDatabase<Schema> {
  const address = addressOf(settings, name, log);
  return address ? postgresDatabase(address, settings.connections) : sqliteFile(embeddedFile(settings, name));
}

/** Where a store is kept when it has no URL. */
export function embeddedFile({ dataDir }: StoreSettings, name: keyof typeof FILES): string {
  return join(dataDir, FILES[name]);
}

export function variableOf(name: StoreName): string {
  return `MEMVEIL_${name.toUpperCase()}_URL`;
}

function addressOf({ urls, deadline }: StoreSettings, name: StoreName, log: Log): Address | undefined {
  const url = urls[name]?.url;
  return url && { url, variable: variableOf(name), deadline, log };
}
