import { randomBytes } from 'node:crypto';
import { S3Vectors } from '@aws-sdk/client-s3vectors';
import type { RecallReply } from '../src/contract/recall.js';
import type { Dialogue } from '../src/eval/data-set.js';
import { evaluate, load } from '../src/eval/evaluate.js';
import { percentile } from '../src/eval/measures.js';
import { percent, table } from '../src/eval/report.js';
import { awsClientFor, isolateAws } from '../test/services/aws.js';
import { BUCKET, inPostgres, inS3Vectors } from '../test/services/places.js';
import { startS3Vectors } from '../test/services/servers/s3-vectors.js';
import { startAll } from '../test/services/servers/server.js';
import { startNeo4j, startPostgres, startQdrant, startRedis } from '../test/services/servers/start.js';
import { distinctQueries, readLocomo, userWith } from './support/locomo.js';
import { recallOn, storeOn, withServer, type Server } from './support/server.js';
import { timed } from './support/timing.js';

const TOP_K = 10;
const WARM_UP = 200;
const LARGE_USER = 10_000;
const PROFILES = 100;

const PROFILE = [
  { predicate: 'plan', value: 'Gold', query: 'Which plan am I on?' },
  { predicate: 'lives_in', value: 'Lyon', query: 'Where do I live?' },
  { predicate: 'works_at', value: 'a bakery', query: 'Where do I work?' },
];

export async function run(path: string): Promise<void> {
  const dialogues = readLocomo(path);
  isolateAws();
  const { servers, removeAll } = await startAll({
    postgres: startPostgres,
    neo4j: startNeo4j,
    qdrant: startQdrant,
    redis: startRedis,
    s3: startS3Vectors,
  });
  try {
    await new S3Vectors(awsClientFor(servers.s3.url)).createVectorBucket({ vectorBucketName: BUCKET });
    const services = {
      MEMVEIL_MASTER_KEY: randomBytes(32).toString('hex'),
      MEMVEIL_LEDGER_URL: (await inPostgres(servers.postgres.url)).url,
      MEMVEIL_KEYS_URL: (await inPostgres(servers.postgres.url)).url,
      MEMVEIL_GRAPH_URL: servers.neo4j.url,
      MEMVEIL_VECTOR_URL: servers.qdrant.url,
      MEMVEIL_CACHE_URL: servers.redis.url,
    };
    const [embedded, onServices] = [await measure({}, dialogues), await measure(services, dialogues)];
    // A fake's speed says nothing, so only its recall is measured.
    const onS3 = await withServer(
      { MEMVEIL_TAGGER: 'none', MEMVEIL_VECTOR_URL: (await inS3Vectors(servers.s3.url)).url },
      (server) => scoresOn(server, dialogues),
    );

    const recalls = [embedded, onServices, onS3].map(({ evidenceRecall }) => percent(evidenceRecall));
    console.log(
      table([
        ['', 'embedded', 'services', 'S3 Vectors fake'],
        [`evidence recall@${TOP_K} %`, ...recalls],
      ]),
    );
    const rows = Object.entries(onServices.costs).map(([name, cost]) => {
      const floor = embedded.costs[name] ?? Number.NaN;
      return [name, floor.toFixed(1), cost.toFixed(1), (cost / floor).toFixed(2)];
    });
    console.log(table([['', 'embedded', 'services', 'ratio'], ...rows]));
  } finally {
    await removeAll();
  }
}

async function scoresOn(server: Server, dialogues: readonly Dialogue[]) {
  return (
    await evaluate(await load(storeOn(server), dialogues), recallOn(server, 'historical_context'), TOP_K)
  ).scores;
}

function measure(stores: Record<string, string>, dialogues: readonly Dialogue[]) {
  return withServer({ MEMVEIL_TAGGER: 'none', ...stores }, async (server) => {
    const { evidenceRecall, medianMs, p99Ms } = await scoresOn(server, dialogues);
    const large = userWith(LARGE_USER, dialogues);
    await load(storeOn(server), [large]);
    const history = distinctQueries(dialogues).map((query) => ({
      userId: large.userId,
      query,
      intent: 'historical_context',
    }));
    const costs: Record<string, number> = {
      'history, median ms': medianMs,
      'history, p99 ms': p99Ms,
      ...(await timeRecalls(server, `history among ${LARGE_USER}`, history, 'vector,keyword')),
      ...(await timeRecalls(server, 'graph', await profileQuestions(server), 'graph')),
      'peak MB, with the embedder': server.peakMemory(),
    };
    return { evidenceRecall, costs };
  });
}

/** Each user has twenty facts, and is asked about three of them in turn with the others. */
async function profileQuestions(server: Server): Promise<object[]> {
  const users = Array.from({ length: PROFILES }, (_, i) => `profile-${i}`);
  const further = Array.from({ length: 17 }, (_, i) => ({ predicate: `setting_${i}`, value: `option ${i}` }));
  const facts = [...PROFILE.map(({ predicate, value }) => ({ predicate, value })), ...further];
  for (const userId of users) await server.post('/facts', { userId, facts });
  const round = PROFILE.flatMap(({ query }) => users.map((userId) => ({ userId, query })));
  return [round, round, round, round].flat();
}

async function timeRecalls(
  server: Server,
  name: string,
  requests: readonly object[],
  searched: string,
): Promise<Record<string, number>> {
  const times: number[] = [];
  for (const request of requests) {
    const { result, ms } = await timed(() =>
      server.post<RecallReply>('/recall', { ...request, topK: TOP_K }),
    );
    if (result.route.searched.join() !== searched || result.degraded.length > 0)
      throw new Error(`A recall did not take the route that is being timed: ${searched}`);
    times.push(ms);
  }
  const warm = times.slice(WARM_UP);
  return { [`${name}, median ms`]: percentile(warm, 0.5), [`${name}, p99 ms`]: percentile(warm, 0.99) };
}
