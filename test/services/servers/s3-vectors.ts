/**
 * A strict fake of Amazon S3 Vectors, for the real SDK to call. It enforces the documented limits at their lowest, and
 * is as awkward as the service may be: indexes are in CLASSIC mode, and pages end early.
 */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { compileFilter, Metadata } from './s3-filter.js';
import { freePort, type Server } from './server.js';

const MOST_BODY_BYTES = 20 * 1024 * 1024;
const RESULTS_PER_PAGE = 60;

const STATUS = {
  ValidationException: 400,
  AccessDeniedException: 403,
  NotFoundException: 404,
  ConflictException: 409,
  TooManyRequestsException: 429,
};
type Refusal = keyof typeof STATUS;
const refusal = (name: Refusal, message: string): Error => Object.assign(new Error(message), { name });

const Name = z.string().regex(/^[a-z\d][a-z\d.-]{1,61}[a-z\d]$/);
const InBucket = z.strictObject({ vectorBucketName: Name });
const InIndex = InBucket.extend({ indexName: Name });
const Key = z.string().min(1).max(1024);
const keys = (most: number) =>
  z
    .array(Key)
    .min(1)
    .max(most)
    .refine((list) => new Set(list).size === list.length);
const Data = z.strictObject({
  float32: z.array(z.number()).refine((numbers) => numbers.some((number) => number !== 0)),
});
const Returning = { returnData: z.boolean().optional(), returnMetadata: z.boolean().optional() };
const nextToken = z.string().optional();

const NewIndex = InIndex.extend({
  dataType: z.literal('float32'),
  dimension: z.int().min(1).max(4096),
  distanceMetric: z.enum(['cosine', 'euclidean']),
  encryptionConfiguration: z.object({ sseType: z.string(), kmsKeyArn: z.string().optional() }).optional(),
});
const Entry = z.strictObject({
  key: Key,
  data: Data,
  metadata: Metadata.refine(
    (all) => Object.keys(all).length <= 50 && JSON.stringify(all).length <= 2048,
  ).default({}),
});
type Entry = z.infer<typeof Entry>;

interface Index {
  settings: z.infer<typeof NewIndex>;
  entries: Map<string, Entry>;
}

export interface S3VectorsFake extends Server {
  /** The names of the calls so far. */
  calls: string[];
  /** So many of the next calls are throttled. */
  throttled: number;
  /** Every call to this index is. */
  throttledIndex?: string;
  /** The calls that the IAM policy does not allow. */
  denied: string[];
}

/** AWS does not say whether a Euclidean distance is `squared`, so the fake can be either way. */
export async function startS3Vectors({ squared = false } = {}): Promise<S3VectorsFake> {
  const operations = operationsOn(new Map(), squared);
  const port = await freePort();
  const http = createServer((request, response) => {
    void text(request).then((body) => {
      const name = request.url?.slice(1) ?? '';
      fake.calls.push(name);
      try {
        if (fake.throttled > 0 && fake.throttled--) throw refusal('TooManyRequestsException', 'Slow down');
        if (fake.throttledIndex && body.includes(`"indexName":"${fake.throttledIndex}"`))
          throw refusal('TooManyRequestsException', 'Slow down');
        if (fake.denied.includes(name)) throw refusal('AccessDeniedException', 'Not allowed');
        const operation = operations[name];
        if (
          !operation ||
          body.length > MOST_BODY_BYTES ||
          !request.headers.authorization?.includes('/s3vectors/')
        )
          throw new RangeError('Not a call that S3 Vectors takes');
        const reply = JSON.stringify(operation(JSON.parse(body)) ?? {});
        return response.setHeader('content-type', 'application/json').end(reply);
      } catch (error) {
        const { name: thrown, message } = error as Error;
        const type = (thrown in STATUS ? thrown : 'ValidationException') as Refusal;
        return response
          .writeHead(STATUS[type], { 'x-amzn-errortype': type })
          .end(JSON.stringify({ message }));
      }
    });
  });
  const stop = async (): Promise<void> => http.close().closeAllConnections();
  const start = async (): Promise<void> => {
    await once(http.listen(port, '127.0.0.1'), 'listening');
  };
  const fake: S3VectorsFake = {
    url: `http://127.0.0.1:${port}`,
    calls: [],
    throttled: 0,
    denied: [],
    start,
    stop,
    remove: stop,
  };
  await start();
  return fake;
}

function operationsOn(
  buckets: Map<string, Map<string, Index>>,
  squared: boolean,
): Record<string, (input: unknown) => unknown> {
  const taking =
    <T>(schema: z.ZodType<T>, work: (input: T) => unknown) =>
    (input: unknown) =>
      work(schema.parse(input));
  const found = <T>(item: T | undefined): T => {
    if (item === undefined) throw refusal('NotFoundException', 'The specified resource could not be found');
    return item;
  };
  const bucketOf = (input: z.infer<typeof InBucket>) => found(buckets.get(input.vectorBucketName));
  const indexOf = (input: z.infer<typeof InIndex>) => found(bucketOf(input).get(input.indexName));

  return {
    CreateVectorBucket: taking(
      InBucket,
      ({ vectorBucketName }) => void buckets.set(vectorBucketName, new Map()),
    ),

    CreateIndex: taking(NewIndex, (settings) => {
      if (bucketOf(settings).has(settings.indexName)) throw refusal('ConflictException', 'The index exists');
      bucketOf(settings).set(settings.indexName, { settings, entries: new Map() });
    }),

    GetIndex: taking(InIndex, (input) => ({ index: { ...indexOf(input).settings, indexMode: 'CLASSIC' } })),

    DeleteIndex: taking(InIndex, (input) => void bucketOf(input).delete(indexOf(input).settings.indexName)),

    ListIndexes: taking(InBucket.extend({ prefix: z.string().default(''), nextToken }), (input) => {
      const names = [...bucketOf(input).keys()].filter((name) => name.startsWith(input.prefix));
      const { items, ...rest } = pageOf(names, input.nextToken, 1);
      return { ...rest, indexes: items.map((indexName) => ({ indexName })) };
    }),

    PutVectors: taking(InIndex.extend({ vectors: z.array(Entry) }), ({ vectors, ...input }) => {
      keys(500).parse(vectors.map(({ key }) => key));
      const index = indexOf(input);
      const entries = vectors.map((entry) => ({ ...entry, data: { float32: fitted(entry.data, index) } }));
      for (const entry of entries) index.entries.set(entry.key, entry);
    }),

    GetVectors: taking(InIndex.extend({ keys: keys(100), ...Returning }), (input) => ({
      vectors: input.keys
        .flatMap((key) => indexOf(input).entries.get(key) ?? [])
        .map((entry) => shown(entry, input)),
    })),

    DeleteVectors: taking(InIndex.extend({ keys: keys(500) }), (input) => {
      for (const key of input.keys) indexOf(input).entries.delete(key);
    }),

    ListVectors: taking(
      InIndex.extend({ maxResults: z.int().min(1).max(1000).default(500), nextToken, ...Returning }),
      (input) => {
        const { items, ...rest } = pageOf(
          [...indexOf(input).entries.values()],
          input.nextToken,
          input.maxResults,
        );
        return { ...rest, vectors: items.map((entry) => shown(entry, input)) };
      },
    ),

    QueryVectors: taking(Query, (input) => {
      const { distanceMetric } = indexOf(input).settings;
      const { items, ...rest } = pageOf(nearest(indexOf(input), input), input.nextToken, RESULTS_PER_PAGE);
      const vectors = items.map(({ entry, distance }) => ({
        ...shown(entry, input),
        ...(input.returnDistance && {
          distance: squared && distanceMetric === 'euclidean' ? distance ** 2 : distance,
        }),
      }));
      return { ...rest, vectors, distanceMetric };
    }),
  };
}

const Query = InIndex.extend({
  queryVector: Data,
  topK: z.int().min(1).max(10_000),
  filter: z.unknown().optional(),
  queryMode: z.enum(['CLASSIC', 'ENHANCED']).default('CLASSIC'),
  returnMetadata: z.boolean().optional(),
  returnDistance: z.boolean().optional(),
  nextToken,
});

function nearest(index: Index, { queryVector, filter, queryMode, topK }: z.infer<typeof Query>) {
  const query = fitted(queryVector, index);
  const passes = filter === undefined ? () => true : compileFilter(filter);
  const dot = (a: number[], b: number[]): number => a.reduce((sum, value, i) => sum + value * (b[i] ?? 0), 0);
  const distanceTo = (other: number[]): number =>
    index.settings.distanceMetric === 'cosine'
      ? 1 - dot(query, other) / Math.sqrt(dot(query, query) * dot(other, other))
      : Math.hypot(...query.map((value, i) => value - (other[i] ?? 0)));
  return [...index.entries.values()]
    .filter(({ metadata }) => queryMode === 'CLASSIC' || passes(metadata))
    .map((entry) => ({ entry, distance: distanceTo(entry.data.float32) }))
    .toSorted((a, b) => a.distance - b.distance)
    .slice(0, topK)
    .filter(({ entry }) => passes(entry.metadata));
}

function fitted({ float32 }: Entry['data'], { settings }: Index): number[] {
  if (float32.length !== settings.dimension)
    throw new RangeError(`The vector must have length ${settings.dimension}`);
  return float32.map(Math.fround);
}

function shown(
  { key, data, metadata }: Entry,
  wanted: { returnData?: boolean; returnMetadata?: boolean },
): object {
  return { key, ...(wanted.returnData && { data }), ...(wanted.returnMetadata && { metadata }) };
}

function pageOf<T>(all: T[], token: string | undefined, size: number): { items: T[]; nextToken?: string } {
  const end = Number(token ?? 0) + size;
  return { items: all.slice(end - size, end), ...(end < all.length && { nextToken: String(end) }) };
}
