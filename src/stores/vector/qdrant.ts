import type { QdrantClient, Schemas } from '@qdrant/js-client-rest';
import type { SpaceId } from '../../domain/brands.js';
import { MemveilError } from '../../domain/errors.js';
import { isObject } from '../../domain/json.js';
import { chunks } from '../../domain/lists.js';
import { BULK_DEADLINE, credentialsIn, Outage, Remote, type Address } from '../remote.js';
import { checkVersion } from '../store.js';
import { NEVER, notOurs, placeholder, wrongSize, type VectorSize } from './container.js';
import type { VectorSearch, VectorStore } from './port.js';

const LAYOUT_VERSION = 1;
const STAMP_ID = '00000000-0000-4000-8000-000000000000';
const POINTS_PER_WRITE = 128;
const IDS_PER_FILTER = 1000;

/** Every field that a filter names, since strict mode refuses any other. */
const PAYLOAD_INDEXES: Record<string, Schemas['PayloadFieldSchema']> = {
  space: { type: 'keyword', is_tenant: true },
  labels: { type: 'keyword', enable_hnsw: false },
  at: { type: 'integer', lookup: false, range: true, enable_hnsw: false },
  expiresAt: { type: 'integer', lookup: false, range: true, enable_hnsw: false },
};

/** Vectors in one Qdrant collection, with a graph for each space and none across them. */
export function qdrantVectors(address: Address, vectorSize: VectorSize): VectorStore {
  const collection = address.url.searchParams.get('collection') ?? 'memveil';
  const described = `The Qdrant collection "${collection}"`;
  // A client has one time-out for all of its calls.
  const clients = new Map<number, Promise<QdrantClient>>();
  function clientFor(deadline: number): Promise<QdrantClient> {
    const client = clients.get(deadline) ?? createClient(address.url, deadline);
    clients.set(deadline, client);
    return client;
  }

  const remote = new Remote(address, {
    name: 'Qdrant',
    probe: async () => (await clientFor(address.deadline)).collectionExists(collection),
    explain: (error) => explain(error, described, address.variable),
  });
  const ask = <T>(work: (client: QdrantClient) => Promise<T>, deadline = address.deadline): Promise<T> =>
    remote.call(async () => work(await clientFor(deadline)), deadline);

  /** Every change asks to be waited for, and counts only once Qdrant says that it can be read. */
  async function change(
    work: (client: QdrantClient) => Promise<Schemas['UpdateResult']>,
    deadline?: number,
  ): Promise<void> {
    if ((await ask(work, deadline)).status !== 'completed')
      throw new MemveilError('unavailable', 'Qdrant has not completed a write in time. Check its load.');
  }

  const exists = async (): Promise<boolean> =>
    (await ask((client) => client.collectionExists(collection))).exists;

  async function inspect(): Promise<string | null> {
    if (!(await exists())) return null;
    const [found] = await ask((client) =>
      client.retrieve(collection, { ids: [STAMP_ID], with_payload: true }),
    );
    const { stamp = null, version = 0 } = (found?.payload ?? {}) as { stamp?: string; version?: number };
    checkVersion(remote.location, version, LAYOUT_VERSION);
    return stamp;
  }

  async function create(size: number, kept: Schemas['CreateCollection'] = {}): Promise<void> {
    const layout = { vectors: { size, distance: 'Cosine' as const }, hnsw_config: { m: 0, payload_m: 16 } };
    try {
      await ask((client) => client.createCollection(collection, { ...kept, ...layout }), BULK_DEADLINE);
    } catch (error) {
      // Another replica may have been first.
      if (!(await exists())) throw error;
    }
  }

  /** The stamp comes last, so a collection that has one is whole. */
  async function furnish(size: number, stamp: string): Promise<void> {
    for (const [field_name, field_schema] of Object.entries(PAYLOAD_INDEXES)) {
      const index = { field_name, field_schema, wait: true };
      await change((client) => client.createPayloadIndex(collection, index), BULK_DEADLINE);
    }
    const point = { id: STAMP_ID, vector: placeholder(size), payload: { stamp, version: LAYOUT_VERSION } };
    await change((client) => client.upsert(collection, { points: [point], wait: true }));
  }

  return {
    adapter: 'qdrant',
    location: `${remote.location}, collection ${collection}`,
    inspect,

    async prepare(stamp) {
      if ((await inspect()) !== null) return;
      const size = await vectorSize();
      if (!(await exists())) await create(size);
      const { config, points_count } = await ask((client) => client.getCollection(collection));
      if ((await inspect()) !== null) return;
      const { vectors } = config.params;
      if (points_count || vectors?.size !== size || vectors.distance !== 'Cosine')
        throw notOurs(described, address.variable);
      await furnish(size, stamp);
    },

    async put(space, points) {
      for (const batch of chunks(points, POINTS_PER_WRITE)) {
        const rows = batch.map(({ id, vector, record, at, expiresAt, labels }) => ({
          id,
          vector: [...vector],
          payload: { space, record, at, expiresAt: expiresAt ?? NEVER, labels },
        }));
        await change((client) => client.upsert(collection, { points: rows, wait: true }));
      }
    },

    async search(space, search) {
      const { points } = await ask((client) =>
        client.query(collection, {
          query: [...search.vector],
          filter: eligible(space, search),
          limit: search.limit,
          with_payload: ['record'],
        }),
      );
      return points.map(({ payload, score }) => ({ record: String(payload?.['record']), score }));
    },

    async remove(space, ids) {
      for (const batch of chunks(ids, IDS_PER_FILTER))
        await change((client) => client.delete(collection, { filter: among(space, batch), wait: true }));
    },

    async count(space, ids) {
      let total = 0;
      for (const batch of chunks(ids, IDS_PER_FILTER))
        total += (
          await ask((client) => client.count(collection, { filter: among(space, batch), exact: true }))
        ).count;
      return total;
    },

    /** Makes the collection anew, since the embedder's size may have changed. Its shards and replicas stay as they were set. */
    async clear() {
      const [stamp, size] = [await inspect(), await vectorSize()];
      if (stamp === null) return;
      const { params } = (await ask((client) => client.getCollection(collection))).config;
      const { shard_number, replication_factor, write_consistency_factor } = params;
      await ask((client) => client.deleteCollection(collection), BULK_DEADLINE);
      await create(size, { shard_number, replication_factor, write_consistency_factor });
      await furnish(size, stamp);
    },

    async ping() {
      await exists();
    },

    close: async () => remote.close(),
  };
}

/** Every filter begins with the space. */
function inSpace(space: SpaceId, ...conditions: Schemas['Condition'][]): Schemas['Filter'] {
  return { must: [{ key: 'space', match: { value: space } }, ...conditions] };
}

function among(space: SpaceId, ids: string[]): Schemas['Filter'] {
  return inSpace(space, { has_id: ids });
}

function eligible(
  space: SpaceId,
  { now, filter: { labels, after, before } }: VectorSearch,
): Schemas['Filter'] {
  return inSpace(
    space,
    { key: 'expiresAt', range: { gt: now } },
    ...labels.map((value) => ({ key: 'labels', match: { value } })),
    ...((after ?? before) === undefined ? [] : [{ key: 'at', range: { gte: after, lt: before } }]),
  );
}

async function createClient(url: URL, deadline: number): Promise<QdrantClient> {
  const { QdrantClient } = await import('@qdrant/js-client-rest');
  const { username, password } = credentialsIn(url);
  const isTls = url.protocol === 'https:';
  return new QdrantClient({
    url: `${isTls ? 'https' : 'http'}://${url.host}`,
    // With no port in the URL, the client would take 6333 even for https.
    port: url.protocol === 'qdrant:' ? 6333 : isTls ? 443 : 80,
    prefix: url.pathname.replace(/\/+$/, ''),
    headers: { 'api-key': password || username },
    // Just after ours, which is the one that reports it.
    timeout: deadline + 100,
    checkCompatibility: false,
  });
}

function explain(error: unknown, described: string, variable: string): string | Outage | undefined {
  if (!isObject(error)) return undefined;
  const { status, data } = error;
  if ('retry_after' in error || status === 429)
    return 'Qdrant is limiting the rate of requests. Raise its limits.';
  if (status === 401 || status === 403)
    return `Qdrant refused the API key. Give it as the password in ${variable}.`;
  if (status === 502 || status === 503 || status === 504)
    return new Outage(`Qdrant, or a proxy before it, answered HTTP ${status}. Check that it runs.`, error);
  if (status === 404)
    return `${described} is missing. Check ${variable}, or run "memveil reindex" to rebuild it.`;
  if (status === 400 && /dimension/i.test(JSON.stringify(data))) return wrongSize(described).message;
  return typeof status === 'number' ? `Qdrant answered HTTP ${status}. Check its log.` : undefined;
}
