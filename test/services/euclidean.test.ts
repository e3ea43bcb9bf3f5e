import { S3Vectors } from '@aws-sdk/client-s3vectors';
import { beforeAll, expect, inject, it, onTestFinished } from 'vitest';
import { reindex } from '../../src/indexing/reindex.js';
import { bagOfWords } from '../support/fake-embedder.js';
import { temporaryFolder } from '../support/files.js';
import { startService } from '../support/service.js';
import { awsClientFor, isolateAws } from './aws.js';
import { BUCKET, inQdrant, inS3Vectors } from './places.js';
import { startS3Vectors } from './servers/s3-vectors.js';

beforeAll(isolateAws);

async function inS3(options: object) {
  const fake = await startS3Vectors(options);
  onTestFinished(() => fake.remove());
  await new S3Vectors(awsClientFor(fake.url)).createVectorBucket({ vectorBucketName: BUCKET });
  return inS3Vectors(fake.url, options);
}

const PLACES = {
  Qdrant: () => inQdrant(inject('servers').qdrant),
  'S3 Vectors': () => inS3({}),
  'S3 Vectors, if it squares its distances': () => inS3({ squared: true, perTenant: true }),
};

async function scoresIn(service) {
  const { id, cipher } = await service.services.spaces.get((await service.spaceOf()).id);
  const search = {
    vector: cipher.rotateVector(bagOfWords('router restarted')),
    filter: { labels: [] },
    now: 0,
    limit: 9,
  };
  return (await service.stores.vector.search(id, search)).map(({ score }) => score);
}

it.each(Object.keys(PLACES))(
  'on %s, the Euclidean metric takes a rebuild and gives the same scores',
  async (name) => {
    const [{ url }, dataDir] = [await PLACES[name](), temporaryFolder()];
    const cosine = await startService({ dataDir, environment: { MEMVEIL_VECTOR_URL: url } });
    for (const text of ['The router was restarted', 'The router blinks again', 'Boiler serviced'])
      await cosine.remember(text);
    const scores = await scoresIn(cosine);

    const settings = { dataDir, environment: { MEMVEIL_VECTOR_URL: `${url}&metric=euclidean` } };
    await expect(startService(settings)).rejects.toThrow('memveil reindex');
    await reindex((await startService({ ...settings, rebuild: true })).services, ['vector'], () => {});
    expect([scores.length, await scoresIn(await startService(settings))]).toEqual([
      3,
      scores.map((score) => expect.closeTo(score, 4)),
    ]);
  },
);
