import { readFileSync } from 'node:fs';
import { S3Vectors } from '@aws-sdk/client-s3vectors';
import { beforeAll, expect, inject, it, onTestFinished } from 'vitest';
import { reindex } from '../../src/indexing/reindex.js';
import { temporaryFolder } from '../support/files.js';
import { eventually } from '../support/process.js';
import { startService } from '../support/service.js';
import { awsClientFor, isolateAws } from './aws.js';
import { introduce, recalled, WHOLE } from './installation.js';
import { BUCKET, indexesInS3, inS3Vectors } from './places.js';
import { startS3Vectors } from './servers/s3-vectors.js';

beforeAll(isolateAws);

async function ownFake(options = {}) {
  const fake = await startS3Vectors(options);
  onTestFinished(() => fake.remove());
  const client = new S3Vectors(awsClientFor(fake.url));
  await client.createVectorBucket({ vectorBucketName: BUCKET });
  const { url } = await inS3Vectors(fake.url, options);
  return {
    fake,
    client,
    url,
    settings: { environment: { MEMVEIL_VECTOR_URL: url }, dataDir: temporaryFolder() },
  };
}

const allowedBy = (policy: string) =>
  JSON.parse(readFileSync(`deploy/iam/${policy}.json`, 'utf8'))
    .Statement.flatMap(({ Action }) => Action)
    .flatMap((action) => /(?<=^s3vectors:).*/.exec(action) ?? []);

it('backs off when it is throttled, and catches up after an outage', async () => {
  const { fake, settings } = await ownFake();
  const service = await startService(settings);
  fake.throttled = 2;
  await introduce(service);
  expect([fake.throttled, await recalled(service)]).toEqual([0, WHOLE]);

  await fake.stop();
  expect((await service.post('/memories', { text: 'The router is mended' })).pending).toEqual(['vector']);
  expect((await recalled(service)).degraded).toEqual(['vector']);
  await fake.start();
  await eventually(async () => expect(await service.catchUp()).toBeNull());
  expect(await recalled(service)).toMatchObject({ byVector: { length: 2 }, degraded: [] });
});

it('gives each tenant an index of its own, and does not take a lost one for an empty one', async () => {
  const { client, url, settings } = await ownFake({ perTenant: true });
  const service = await startService(settings);
  const other = await service.withKey({ tenant: 'acme', scopes: ['memory:read', 'memory:write'] });
  for (const tenant of [service, other]) await introduce(tenant);
  const { indexes } = await indexesInS3(url);
  const sizes = await Promise.all(
    indexes.map(async (index) => (await client.listVectors(index)).vectors.length),
  );
  expect([sizes, await recalled(other)]).toEqual([[3, 1, 1], WHOLE]);

  await client.deleteIndex(indexes[2]);
  expect([(await recalled(other)).degraded, await recalled(service)]).toEqual([['vector'], WHOLE]);

  const single = { ...settings, environment: { MEMVEIL_VECTOR_URL: url.replace('true', 'false') } };
  await expect(startService(single)).rejects.toThrow(/memveil reindex/);
  const rebuilt = await startService({ ...single, rebuild: true });
  await reindex(rebuilt.services, ['vector'], () => {});
  expect([(await indexesInS3(url)).indexes.length, await recalled(rebuilt)]).toEqual([1, WHOLE]);
});

it("one tenant's throttled index holds up no other tenant", async () => {
  const { fake, url, settings } = await ownFake({ perTenant: true });
  Object.assign(settings.environment, { MEMVEIL_STORE_TIMEOUT_SECONDS: '1' });
  const service = await startService(settings);
  const other = await service.withKey({ tenant: 'acme', scopes: ['memory:read', 'memory:write'] });
  for (const tenant of [service, other]) await introduce(tenant);
  fake.throttledIndex = (await indexesInS3(url)).indexes[2].indexName;
  // The breaker's probe goes to the index that failed, and to no other.
  for (let i = 0; i < 3; i++) {
    expect((await recalled(other)).degraded).toEqual(['vector']);
    expect(await recalled(service)).toEqual(WHOLE);
  }
  expect(service.logged.filter((line) => line.includes('answers again'))).toEqual([]);
  fake.throttledIndex = undefined;
  await eventually(async () => expect(await recalled(other)).toEqual(WHOLE));
});

it('a rebuild that may not delete the index leaves it in use', async () => {
  const { fake, settings } = await ownFake();
  const service = await startService(settings);
  await introduce(service);
  fake.denied.push('DeleteIndex');
  await expect(reindex(service.services, ['vector'], () => {})).rejects.toThrow(
    /IAM policy.*Nothing was changed/,
  );
  expect(await recalled(service)).toEqual(WHOLE);
});

it("the IAM policy lets S3 Vectors, and nothing else, use the bucket's KMS key", () => {
  const { Statement } = JSON.parse(readFileSync('deploy/iam/serve.json', 'utf8'));
  expect(Statement.filter(({ Resource }) => String(Resource).includes('BUCKET_KEY_ID'))).toMatchObject([
    {
      Action: expect.arrayContaining(['kms:Decrypt']),
      Condition: { StringEquals: { 'kms:ViaService': expect.stringMatching(/^s3vectors\./) } },
    },
  ]);
});

it('the IAM policies allow exactly the calls that it makes', async () => {
  const { fake, settings } = await ownFake();
  await (await startService(settings)).close();
  fake.calls.length = 0;
  const service = await startService(settings);
  await introduce(service);
  await recalled(service);
  await service.post('/erasures', {});
  await service.sweep();
  expect(new Set(fake.calls)).toEqual(new Set(allowedBy('serve')));

  const perTenant = await ownFake({ perTenant: true });
  perTenant.fake.calls.length = 0;
  await reindex((await startService(perTenant.settings)).services, ['vector'], () => {});
  const further = perTenant.fake.calls.filter((call) => !allowedBy('serve').includes(call));
  expect(new Set(further)).toEqual(new Set(allowedBy('set-up')));
});

it('the fake answers as moto does, where moto has the call', async () => {
  async function transcript(endpoint: string) {
    const client = new S3Vectors(awsClientFor(endpoint));
    const bucket = { vectorBucketName: 'cross-check' };
    const index = { ...bucket, indexName: 'points' };
    const create = () =>
      client.createIndex({ ...index, dataType: 'float32', dimension: 2, distanceMetric: 'cosine' });
    const put = (key: string, float32: number[]) =>
      client.putVectors({
        ...index,
        vectors: [{ key, data: { float32 }, metadata: { at: 2 ** 53 - 1, labels: ['a'] } }],
      });
    const get = () =>
      client.getVectors({ ...index, keys: ['a', 'b', 'absent'], returnData: true, returnMetadata: true });
    const steps = [
      () => client.createVectorBucket(bucket),
      () => client.getIndex(index),
      create,
      () => put('a', [1, 0]),
      () => put('a', [0.5, 1]),
      () => put('b', [1, 1]),
      () => put('c', [1, 0, 0]),
      get,
      () => client.deleteVectors({ ...index, keys: ['b', 'absent'] }),
      () => client.listVectors(index),
      () => client.deleteIndex(index),
      get,
    ];
    const outcomes = [];
    for (const step of steps)
      outcomes.push(
        await step().then(
          (reply) => reply['vectors'] ?? 'done',
          ({ name }) => name,
        ),
      );
    return outcomes;
  }
  const ours = await transcript((await ownFake()).fake.url);
  expect(ours).toEqual(await transcript(inject('servers').moto));
  expect(ours.filter((outcome) => typeof outcome === 'string' && outcome !== 'done')).toHaveLength(3);
});

it('the fake refuses what is past a limit or outside the grammar', async () => {
  const { client } = await ownFake();
  const index = { vectorBucketName: BUCKET, indexName: 'strict' };
  await client.createIndex({ ...index, dataType: 'float32', dimension: 1, distanceMetric: 'cosine' });
  const names = (count: number) => Array.from({ length: count }, (_, i) => `k${i}`);
  const put = (count: number, rest = {}) =>
    client.putVectors({
      ...index,
      vectors: names(count).map((key) => ({ key, data: { float32: [1] }, ...rest })),
    });
  const query = (filter) => client.queryVectors({ ...index, topK: 1, queryVector: { float32: [1] }, filter });
  await Promise.all([put(500), query({ a: { $in: names(100) } })]);

  const outcomes = await Promise.allSettled([
    put(501),
    put(1, { data: { float32: [0] } }),
    put(1, { metadata: { a: 'x'.repeat(2048) } }),
    put(1, { metadata: { a: null } }),
    client.getVectors({ ...index, keys: names(101) }),
    client.deleteVectors({ ...index, keys: names(501) }),
    ...[{ a: { $in: names(101) } }, { $not: { a: 1 } }, { a: { $gt: 'x' } }, { $and: [] }].map(query),
  ]);
  expect(new Set(outcomes.map((outcome) => outcome['reason']?.name))).toEqual(
    new Set(['ValidationException']),
  );
});
