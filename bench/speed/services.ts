import { randomBytes } from 'node:crypto';
import { S3Vectors } from '@aws-sdk/client-s3vectors';
import type { Dialogue } from '../../dist/eval/data-set.js';
import { percent } from '../../dist/eval/report.js';
import { awsClientFor, isolateAws } from '../../test/services/aws.js';
import { BUCKET, inPostgres, inS3Vectors } from '../../test/services/places.js';
import { startS3Vectors } from '../../test/services/servers/s3-vectors.js';
import { startAll } from '../../test/services/servers/server.js';
import { startNeo4j, startPostgres, startQdrant, startRedis } from '../../test/services/servers/start.js';
import { withFolder } from '../support/files.js';
import { fillForLatency, measureLatency, TOP_K } from './latency.js';
import { recallAtTen } from './race.js';
import { countRoundTrips } from './round-trips.js';
import { withSite } from './site.js';

const USERS = 100;

/** The latency table again, on PostgreSQL, Neo4j, Qdrant and Redis, which are started here. */
export async function run(dialogues: readonly Dialogue[]): Promise<void> {
  isolateAws();
  const { servers, removeAll } = await startAll({
    postgres: startPostgres,
    neo4j: startNeo4j,
    qdrant: startQdrant,
    redis: startRedis,
    s3: startS3Vectors,
  });
  try {
    const stores = {
      MEMVEIL_MASTER_KEY: randomBytes(32).toString('hex'),
      MEMVEIL_LEDGER_URL: (await inPostgres(servers.postgres.url)).url,
      MEMVEIL_KEYS_URL: (await inPostgres(servers.postgres.url)).url,
      MEMVEIL_GRAPH_URL: servers.neo4j.url,
      MEMVEIL_VECTOR_URL: servers.qdrant.url,
      MEMVEIL_CACHE_URL: servers.redis.url,
    };
    await fillForLatency(stores, dialogues, USERS);
    const found = await withSite(stores, async (site) => {
      await measureLatency(site, dialogues, USERS);
      return recallAtTen(site, dialogues);
    });
    await countRoundTrips(stores, dialogues);

    // A fake's speed says nothing, so only its recall is measured.
    await new S3Vectors(awsClientFor(servers.s3.url)).createVectorBucket({ vectorBucketName: BUCKET });
    const onS3 = { MEMVEIL_VECTOR_URL: (await inS3Vectors(servers.s3.url)).url };
    const foundOnS3 = await withFolder((folder) =>
      withSite({ ...onS3, MEMVEIL_DATA_DIR: folder }, (site) => recallAtTen(site, dialogues)),
    );
    console.log(
      `recall@${TOP_K}: ${percent(found)}% on these, ${percent(foundOnS3)}% on the S3 Vectors fake\n`,
    );
  } finally {
    await removeAll();
  }
}
