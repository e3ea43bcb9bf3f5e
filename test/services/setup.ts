import { KMS } from '@aws-sdk/client-kms';
import { S3Vectors } from '@aws-sdk/client-s3vectors';
import type { TestProject } from 'vitest/node';
import { awsClientFor, isolateAws } from './aws.js';
import { BUCKET } from './places.js';
import { startS3Vectors } from './servers/s3-vectors.js';
import { startAll, type Server } from './servers/server.js';
import { startMoto, startNeo4j, startPostgres, startQdrant, startRedis } from './servers/start.js';

/** A server that a variable names is used as it is. */
function unlessGiven(variable: string, start: () => Promise<Server>) {
  const url = process.env[variable];
  const nothing = async () => {};
  return url ? async () => ({ url, start: nothing, stop: nothing, remove: nothing }) : start;
}

export default async function setup(project: TestProject) {
  isolateAws();
  const { servers, removeAll } = await startAll({
    neo4j: unlessGiven('TEST_NEO4J_URL', startNeo4j),
    postgres: unlessGiven('TEST_POSTGRES_URL', () => startPostgres({ fsync: false })),
    qdrant: unlessGiven('TEST_QDRANT_URL', startQdrant),
    redis: unlessGiven('TEST_REDIS_URL', startRedis),
    s3vectors: unlessGiven('TEST_S3VECTORS_URL', startS3Vectors),
    moto: startMoto,
  });
  try {
    await new S3Vectors(awsClientFor(servers.s3vectors.url))
      .createVectorBucket({ vectorBucketName: BUCKET })
      .catch((error) => {
        if (error.name !== 'ConflictException') throw error;
      });
    const { KeyMetadata } = await new KMS(awsClientFor(servers.moto.url)).createKey({});
    const urls = Object.fromEntries(Object.entries(servers).map(([name, { url }]) => [name, url]));
    project.provide('servers', { ...urls, kmsKey: KeyMetadata.Arn });
  } catch (error) {
    await removeAll();
    throw error;
  }
  return removeAll;
}
