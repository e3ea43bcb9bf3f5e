import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { SpaceId } from '../../../domain/brands.js';
import { MemveilError } from '../../../platform/errors.js';
import type { Address } from '../../remote.js';
import { checkVersion, ClearingRefused } from '../../store.js';
import {
  cosineAt,
  foreignContainer,
  LAYOUT_VERSIONS,
  metricOf,
  placeholderVector,
  stampForMetric,
  type VectorSize,
} from '../container.js';
import type { VectorStore } from '../port.js';
import { Bucket, type Metadata } from './bucket.js';
import { entryOf, filterOf, keysOf } from './layout.js';

const STAMP_KEY = 'stamp';
const TENANT_SUFFIX = /^-[\da-f]{16}$/;

/** The tenant of a space, also after its erasure. */
export type TenantOf = (space: SpaceId) => Promise<string>;

/**
 * Vectors in Amazon S3 Vectors. With `indexPerTenant`, the main index contains only the stamp and a marker for
 * each tenant's index. The marker tells a lost index from an index that was never created.
 */
export function s3Vectors(address: Address, vectorSize: VectorSize, tenantOf: TenantOf): VectorStore {
  const main = address.url.pathname.slice(1);
  const layout = address.url.searchParams.get('indexPerTenant') === 'true' ? 'per-tenant' : 'single';
  const distanceMetric = metricOf(address.url);
  const version = LAYOUT_VERSIONS[distanceMetric];
  const bucket = new Bucket(address, main);
  /** Tenant indexes whose marker has been seen. Cleared whenever the stamp is read, in case of a rebuild. */
  const marked = new Set<string>();
  const indexOf = new LRUCache<SpaceId, string>({
    max: 10_000,
    fetchMethod: async (space) =>
      `${main}-${createHash('sha256')
        .update(await tenantOf(space))
        .digest('hex')
        .slice(0, 16)}`,
  });

  /** A space's index, and whether it has been made. */
  async function find(space: SpaceId): Promise<{ index: string; made: boolean }> {
    if (layout === 'single') return { index: main, made: true };
    const index = await indexOf.forceFetch(space);
    if (!marked.has(index) && (await bucket.get(main, [index])).length > 0) marked.add(index);
    return { index, made: marked.has(index) };
  }

  async function putMarker(key: string, size: number, metadata: Metadata): Promise<void> {
    await bucket.put(main, [{ key, vector: placeholderVector(size), metadata }]);
  }

  async function readStamp(): Promise<Metadata | undefined> {
    marked.clear();
    const [found] = (await bucket.describe(main)) ? await bucket.get(main, [STAMP_KEY]) : [];
    checkVersion(bucket.location, Number(found?.['version'] ?? 0), LAYOUT_VERSIONS.euclidean);
    return found;
  }

  let isSquared: boolean | undefined;
  /**
   * AWS does not say whether its Euclidean distance is squared. Querying the opposite of the stamp's vector shows
   * it: the distance is 2, or 4 if squared.
   */
  async function cosineReader(size: number): Promise<(distance: number) => number> {
    if (distanceMetric === 'cosine') return (distance) => 1 - distance;
    if (isSquared === undefined) {
      const opposite = placeholderVector(size).map((value) => -value);
      const [stamp] = await bucket.query(main, opposite, { filter: { version: { $eq: version } }, topK: 1 });
      if (!stamp)
        throw new MemveilError(
          'unavailable',
          'The S3 Vectors index has lost its stamp. Run "memveil reindex".',
        );
      isSquared = stamp.distance > 3;
    }
    return (distance) => cosineAt(isSquared ? distance : distance ** 2);
  }

  return {
    adapter: 's3vectors',
    location: bucket.location,

    /** A store with the other layout keeps its vectors elsewhere, so it counts as another store. */
    async inspect() {
      const found = await readStamp();
      if (!found) return null;
      const stamp = stampForMetric(distanceMetric, String(found['stamp']), Number(found['version']));
      return stamp + (found['layout'] === layout ? '' : `/${String(found['layout'])}`);
    },

    async prepare(stamp) {
      if (await readStamp()) return;
      const dimension = await vectorSize();
      if (!(await bucket.describe(main))) await bucket.create(main, { dimension, distanceMetric });
      const [index, isEmpty] = [await bucket.describe(main), await bucket.isEmpty(main)];
      // Another replica may have been first.
      if (await readStamp()) return;
      if (!isEmpty || index?.dimension !== dimension || index.distanceMetric !== distanceMetric)
        throw foreignContainer(`The S3 Vectors index "${main}"`, address.variable);
      await putMarker(STAMP_KEY, dimension, { stamp, layout, version });
    },

    async put(space, points) {
      const { index, made } = await find(space);
      if (!made) {
        const like = await bucket.describe(main);
        await bucket.create(index, { ...like, dimension: like?.dimension, distanceMetric });
        await putMarker(index, like?.dimension ?? 1, { index });
      }
      await bucket.put(
        index,
        points.map((point) => entryOf(space, point)),
      );
    },

    async search(space, search) {
      const { index, made } = await find(space);
      if (!made) return [];
      const found = await bucket.query(index, search.vector, {
        filter: filterOf(space, search),
        topK: search.limit,
      });
      const cosineOf = await cosineReader(search.vector.length);
      return found.map(({ metadata, distance }) => ({
        record: String(metadata['record']),
        score: cosineOf(distance),
      }));
    },

    async remove(space, ids) {
      const { index, made } = await find(space);
      if (made) await bucket.delete(index, keysOf(space, ids));
    },

    async count(space, ids) {
      const { index, made } = await find(space);
      return made ? (await bucket.get(index, keysOf(space, ids))).length : 0;
    },

    /** Recreates the index, because the vector size may have changed. Its encryption settings are kept. */
    async clear() {
      const [found, index, dimension] = [await readStamp(), await bucket.describe(main), await vectorSize()];
      if (!found) return;
      const listed =
        found['layout'] === 'per-tenant' ? await bucket.indexesBeginning(`${main}-`).catch(ifDenied) : [];
      const [first, ...rest] = [
        ...listed.filter((name) => TENANT_SUFFIX.test(name.slice(main.length))),
        main,
      ];
      await bucket.drop(first).catch(ifDenied);
      for (const name of rest) await bucket.drop(name);
      await bucket.create(main, { ...index, dimension, distanceMetric });
      await putMarker(STAMP_KEY, dimension, { ...found, layout, version });
    },

    async ping() {
      await bucket.describe(main);
    },

    close: () => bucket.close(),
  };
}

/** Translates an IAM refusal. Use it only for the steps of `clear` that come before any change. */
function ifDenied(error: unknown): never {
  if (error instanceof Error && error.cause instanceof Error && error.cause.name === 'AccessDeniedException')
    throw new ClearingRefused(
      'A rebuild lists and deletes indexes, which the IAM policy does not allow. Nothing was changed.',
    );
  throw error;
}
