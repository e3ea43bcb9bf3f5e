import type { Schemas } from '@qdrant/js-client-rest';
import type { SpaceId } from '../../../domain/brands.js';
import { chunks } from '../../../platform/lists.js';
import { BULK_DEADLINE, type Address } from '../../remote.js';
import { checkVersion, ClearingRefused } from '../../store.js';
import {
  cosineAt,
  LAYOUT_VERSIONS,
  metricOf,
  NEVER,
  foreignContainer,
  placeholderVector,
  stampForMetric,
  type VectorSize,
} from '../container.js';
import type { VectorSearch, VectorStore } from '../port.js';
import { isForbidden, Qdrant } from './client.js';

const STAMP_ID = '00000000-0000-4000-8000-000000000000';
const POINTS_PER_WRITE = 128;
const IDS_PER_FILTER = 1000;

/** Indexes every field that a filter uses, because Qdrant's strict mode refuses filters on other fields. */
const PAYLOAD_INDEXES: Record<string, Schemas['PayloadFieldSchema']> = {
  space: { type: 'keyword', is_tenant: true },
  labels: { type: 'keyword', enable_hnsw: false },
  at: { type: 'integer', lookup: false, range: true, enable_hnsw: false },
  expiresAt: { type: 'integer', lookup: false, range: true, enable_hnsw: false },
};

/** Vectors in one Qdrant collection, with an HNSW graph for each space and none across spaces. */
export function qdrantVectors(address: Address, vectorSize: VectorSize): VectorStore {
  const qdrant = new Qdrant(address);
  const { collection, described, remote } = qdrant;
  const waited = { ...collection, wait: true };
  const metric = metricOf(address.url);
  const distance = metric === 'cosine' ? 'Cosine' : 'Euclid';

  const exists = async (): Promise<boolean> =>
    (await qdrant.ask((api, init) => api.collectionExists(collection, init))).exists;
  const describe = (): Promise<Schemas['CollectionInfo']> =>
    qdrant.ask((api, init) => api.getCollection(collection, init));
  const fits = ({ config: { params } }: Schemas['CollectionInfo'], size: number): boolean =>
    params.vectors?.size === size && params.vectors.distance === distance;
  const removeWhere = (filter: Schemas['Filter'], deadline?: number): Promise<void> =>
    qdrant.change((api, init) => api.deletePoints({ ...waited, filter }, init), deadline);

  async function readStamp(): Promise<{ stamp: string; version: number } | null> {
    if (!(await exists())) return null;
    const [found] = await qdrant.ask((api, init) =>
      api.getPoints({ ...collection, ids: [STAMP_ID], with_payload: true }, init),
    );
    const { stamp, version = 0 } = (found?.payload ?? {}) as { stamp?: string; version?: number };
    checkVersion(remote.location, version, LAYOUT_VERSIONS.euclidean);
    return stamp === undefined ? null : { stamp, version };
  }

  async function create(size: number, kept: Schemas['CreateCollection'] = {}): Promise<void> {
    const layout = { vectors: { size, distance }, hnsw_config: { m: 0, payload_m: 16 } } as const;
    try {
      await qdrant.ask(
        (api, init) => api.createCollection({ ...collection, ...kept, ...layout }, init),
        BULK_DEADLINE,
      );
    } catch (error) {
      // Another replica may have been first.
      if (!(await exists())) throw error;
    }
  }

  /** Creates the payload indexes, then the stamp. So a collection with a stamp is completely set up. */
  async function addIndexesAndStamp(size: number, stamp: string): Promise<void> {
    for (const [field_name, field_schema] of Object.entries(PAYLOAD_INDEXES))
      await qdrant.change(
        (api, init) => api.createFieldIndex({ ...waited, field_name, field_schema }, init),
        BULK_DEADLINE,
      );
    const point = {
      id: STAMP_ID,
      vector: placeholderVector(size),
      payload: { stamp, version: LAYOUT_VERSIONS[metric] },
    };
    await qdrant.change((api, init) => api.upsertPoints({ ...waited, points: [point] }, init));
  }

  /** Resolves to false if the API key lacks the permission for `work`. */
  function ifAllowed(work: Promise<unknown>): Promise<boolean> {
    return work.then(
      () => true,
      (error: unknown) => (isForbidden(error) ? false : Promise.reject(error as Error)),
    );
  }

  return {
    adapter: 'qdrant',
    location: `${remote.location}, collection ${collection.collection_name}`,

    async inspect() {
      const found = await readStamp();
      return found && stampForMetric(metric, found.stamp, found.version);
    },

    async prepare(stamp) {
      if (await readStamp()) return;
      const size = await vectorSize();
      if (!(await exists())) await create(size);
      const found = await describe();
      if (await readStamp()) return;
      if (found.points_count || !fits(found, size)) throw foreignContainer(described, address.variable);
      await addIndexesAndStamp(size, stamp);
    },

    async put(space, points) {
      for (const batch of chunks(points, POINTS_PER_WRITE)) {
        const rows = batch.map(({ id, vector, record, at, expiresAt, labels }) => ({
          id,
          vector: [...vector],
          payload: { space, record, at, expiresAt: expiresAt ?? NEVER, labels },
        }));
        await qdrant.change((api, init) => api.upsertPoints({ ...waited, points: rows }, init));
      }
    },

    async search(space, search) {
      const query = {
        query: [...search.vector],
        filter: eligible(space, search),
        limit: search.limit,
        with_payload: ['record'],
      };
      const { points } = await qdrant.ask((api, init) => api.queryPoints({ ...collection, ...query }, init));
      return points.map(({ payload, score }) => ({
        record: String(payload?.['record']),
        score: metric === 'cosine' ? score : cosineAt(score ** 2),
      }));
    },

    async remove(space, ids) {
      for (const batch of chunks(ids, IDS_PER_FILTER)) await removeWhere(among(space, batch));
    },

    async count(space, ids) {
      let total = 0;
      for (const batch of chunks(ids, IDS_PER_FILTER)) {
        const counted = { ...collection, filter: among(space, batch), exact: true };
        total += (await qdrant.ask((api, init) => api.countPoints(counted, init))).count;
      }
      return total;
    },

    /**
     * Recreates the collection, because the vector size may have changed. Shard and replica settings are kept. An
     * API key that is limited to this collection can only delete its points.
     */
    async clear() {
      const [stamped, size] = [await readStamp(), await vectorSize()];
      if (!stamped) return;
      const found = await describe();
      if (await ifAllowed(qdrant.ask((api, init) => api.deleteCollection(collection, init), BULK_DEADLINE))) {
        const { shard_number, replication_factor, write_consistency_factor } = found.config.params;
        await create(size, { shard_number, replication_factor, write_consistency_factor });
        return addIndexesAndStamp(size, stamped.stamp);
      }
      if (
        fits(found, size) &&
        (await ifAllowed(removeWhere({ must_not: [{ has_id: [STAMP_ID] }] }, BULK_DEADLINE)))
      )
        return;
      throw new ClearingRefused(
        `${described} must be recreated, and the API key in ${address.variable} may not delete it. Nothing was changed. Use a key that may manage collections.`,
      );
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
