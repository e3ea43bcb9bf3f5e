import type * as Sdk from '@aws-sdk/client-s3vectors';
import { explainAwsError } from '../../../platform/aws.js';
import { chunks } from '../../../platform/lists.js';
import { Outage, Remote, type Address } from '../../remote.js';
import { wrongSize } from '../container.js';

/** The API's limits on vectors in one call. */
const PER_CALL = { put: 500, get: 100, delete: 500 };
/** A request may have 20 MiB, and a number takes up to 25 bytes in JSON. */
const NUMBERS_PER_PUT = 600_000;
const GETS_AT_ONCE = 8;
/** The SDK retries with jittered backoff, which doubles from half a second when it is throttled. */
const MAX_ATTEMPTS = 5;

export type Metadata = Record<string, string | number | string[]>;

export interface Entry {
  key: string;
  vector: ArrayLike<number>;
  metadata: Metadata;
}

export type Filter = Sdk.QueryVectorsInput['filter'];

/** A client for one vector bucket. It splits calls to stay within the API's limits. */
export class Bucket {
  /** Each index has its own rate limit, so one that is throttled or failing holds up no other. */
  readonly #remotes = new Map<string, Remote>();
  readonly #name: { vectorBucketName: string };
  #client: Promise<Sdk.S3Vectors> | undefined;

  constructor(
    private readonly address: Address,
    private readonly mainIndex: string,
  ) {
    this.#name = { vectorBucketName: address.url.host };
  }

  get location(): string {
    return this.#remoteFor(this.mainIndex).location;
  }

  /** Null when there is no such index. */
  describe(indexName: string): Promise<Sdk.Index | null> {
    return this.#ask(indexName, (client, options) =>
      client
        .getIndex({ ...this.#name, indexName }, options)
        .then(({ index }) => index ?? null, ignoring('NotFoundException')),
    );
  }

  /** Does nothing if the index exists. */
  async create(
    indexName: string,
    {
      dimension,
      distanceMetric,
      encryptionConfiguration,
    }: Pick<Sdk.Index, 'dimension' | 'distanceMetric' | 'encryptionConfiguration'>,
  ): Promise<void> {
    const layout = {
      dataType: 'float32',
      distanceMetric,
      dimension,
      encryptionConfiguration,
    } as const;
    await this.#ask(indexName, (client, options) =>
      client
        .createIndex({ ...this.#name, indexName, ...layout }, options)
        .catch(ignoring('ConflictException')),
    );
  }

  async drop(indexName: string): Promise<void> {
    await this.#ask(indexName, (client, options) =>
      client.deleteIndex({ ...this.#name, indexName }, options),
    );
  }

  async indexesBeginning(prefix: string): Promise<string[]> {
    const pages = await this.#pages(this.mainIndex, (client, nextToken, options) =>
      client.listIndexes({ ...this.#name, prefix, nextToken }, options),
    );
    return pages.flatMap(({ indexes = [] }) => indexes.flatMap(({ indexName }) => indexName ?? []));
  }

  async isEmpty(indexName: string): Promise<boolean> {
    const input = { ...this.#name, indexName, maxResults: 1 };
    const { vectors = [], nextToken } = await this.#ask(indexName, (client, options) =>
      client.listVectors(input, options),
    );
    return vectors.length === 0 && !nextToken;
  }

  async put(indexName: string, entries: readonly Entry[]): Promise<void> {
    const perCall = Math.min(PER_CALL.put, Math.floor(NUMBERS_PER_PUT / (entries[0]?.vector.length ?? 1)));
    for (const batch of chunks(entries, perCall)) {
      const vectors = batch.map(({ vector, ...entry }) => ({
        ...entry,
        data: { float32: Array.from(vector) },
      }));
      await this.#ask(indexName, (client, options) =>
        client.putVectors({ ...this.#name, indexName, vectors }, options),
      );
    }
  }

  /** The metadata of those keys that exist. */
  async get(indexName: string, keys: readonly string[]): Promise<Metadata[]> {
    const found: Metadata[] = [];
    for (const batches of chunks(chunks(keys, PER_CALL.get), GETS_AT_ONCE)) {
      const replies = await Promise.all(
        batches.map((batch) =>
          this.#ask(indexName, (client, options) =>
            client.getVectors({ ...this.#name, indexName, keys: batch, returnMetadata: true }, options),
          ),
        ),
      );
      found.push(
        ...replies.flatMap(({ vectors = [] }) => vectors.map(({ metadata }) => metadata as Metadata)),
      );
    }
    return found;
  }

  async delete(indexName: string, keys: readonly string[]): Promise<void> {
    for (const batch of chunks(keys, PER_CALL.delete))
      await this.#ask(indexName, (client, options) =>
        client.deleteVectors({ ...this.#name, indexName, keys: batch }, options),
      );
  }

  /** The nearest entries among those that pass the filter. */
  async query(
    indexName: string,
    vector: ArrayLike<number>,
    { filter, topK }: { filter: Filter; topK: number },
  ): Promise<{ metadata: Metadata; distance: number }[]> {
    const input = {
      ...this.#name,
      indexName,
      filter,
      topK,
      queryVector: { float32: Array.from(vector) },
      // The other mode filters as it searches, and then finds few of one user's vectors among everyone's.
      queryMode: 'ENHANCED',
      returnMetadata: true,
      returnDistance: true,
    } as const;
    const pages = await this.#pages(indexName, (client, nextToken, options) =>
      client.queryVectors({ ...input, nextToken }, options),
    );
    return pages.flatMap(({ vectors = [] }) =>
      vectors.map(({ metadata, distance = 2 }) => ({ metadata: metadata as Metadata, distance })),
    );
  }

  async close(): Promise<void> {
    for (const remote of this.#remotes.values()) remote.close();
    (await this.#client)?.destroy();
  }

  /** Reads all pages. Only a missing `nextToken` ends the listing, and a short page does not. */
  async #pages<Page extends { nextToken?: string | undefined }>(
    indexName: string,
    page: (client: Sdk.S3Vectors, token: string | undefined, options: CallOptions) => Promise<Page>,
  ): Promise<Page[]> {
    const pages: Page[] = [];
    do
      pages.push(
        await this.#ask(indexName, (client, options) => page(client, pages.at(-1)?.nextToken, options)),
      );
    while (pages.at(-1)?.nextToken);
    return pages;
  }

  #ask<T>(indexName: string, work: (client: Sdk.S3Vectors, options: CallOptions) => Promise<T>): Promise<T> {
    return this.#remoteFor(indexName).call(async (abortSignal) =>
      work(await this.#connect(), { abortSignal }),
    );
  }

  #remoteFor(indexName: string): Remote {
    const remote =
      this.#remotes.get(indexName) ??
      new Remote(this.address, {
        name: 'S3 Vectors',
        probe: async (abortSignal) =>
          (await this.#connect()).getIndex({ ...this.#name, indexName }, { abortSignal }),
        explain: (error) => explain(error, this.address.variable),
      });
    this.#remotes.set(indexName, remote);
    return remote;
  }

  #connect(): Promise<Sdk.S3Vectors> {
    const options = this.address.url.searchParams;
    return (this.#client ??= import('@aws-sdk/client-s3vectors').then(
      ({ S3Vectors }) =>
        new S3Vectors({
          region: options.get('region') ?? undefined,
          endpoint: options.get('endpoint') ?? undefined,
          maxAttempts: MAX_ATTEMPTS,
        }),
    ));
  }
}

type CallOptions = { abortSignal: AbortSignal };

function ignoring(name: string): (error: unknown) => null {
  return (error) => {
    if (error instanceof Error && error.name === name) return null;
    throw error;
  };
}

function explain(error: unknown, variable: string): string | Outage | undefined {
  if (!(error instanceof Error)) return undefined;
  if (/^(?:ServiceUnavailable|InternalServer|RequestTimeout)Exception$/.test(error.name))
    return new Outage(`S3 Vectors is failing (${error.name}). Check the region's status.`, error);
  if (error.name === 'NotFoundException')
    return `The vector bucket or an index in it is missing. Create the bucket or correct ${variable}; "memveil reindex" rebuilds a lost index.`;
  if (error.name === 'ValidationException' && /dimension|length/i.test(error.message))
    return wrongSize('The S3 Vectors index').message;
  return explainAwsError('S3 Vectors', error);
}
