import { execFileSync } from 'node:child_process';
import { callQdrant, callRedis, indexesInS3, keysInRedis, runCypher } from './places.js';
import { program } from './servers/install.js';

const fromPostgres = async (url: string) =>
  execFileSync(program('pg_dump', 'postgresql'), [url], { maxBuffer: 2 ** 28 });

const DUMPERS = {
  MEMVEIL_LEDGER_URL: fromPostgres,
  MEMVEIL_KEYS_URL: fromPostgres,
  MEMVEIL_GRAPH_URL: (url: string) =>
    runCypher(
      url,
      `MATCH (n:LABELStamp|LABELSpace|LABELEntity) OPTIONAL MATCH (n)-[r]->()
       RETURN labels(n), properties(n), type(r), properties(r)`,
    ),

  async MEMVEIL_VECTOR_URL(url: string) {
    if (!url.startsWith('s3vectors:'))
      return callQdrant(url, 'POST', '/points/scroll', {
        limit: 10_000,
        with_payload: true,
        with_vector: true,
      });
    const { client, indexes } = await indexesInS3(url);
    const everything = { maxResults: 1000, returnData: true, returnMetadata: true };
    return Promise.all(
      indexes.map(async (index) => [index, (await client.listVectors({ ...index, ...everything })).vectors]),
    );
  },

  MEMVEIL_CACHE_URL: async (url: string) =>
    Promise.all((await keysInRedis(url)).map(async (key) => [key, await callRedis(url, 'HGETALL', key)])),
};

/** All that each service holds for an installation, by the name of its setting. */
export async function dumpsOf(environment: Record<string, string>) {
  const dumps = new Map<string, Buffer>();
  for (const [variable, dump] of Object.entries(DUMPERS)) {
    if (!environment[variable]) continue;
    const held = await dump(environment[variable]);
    dumps.set(variable, Buffer.isBuffer(held) ? held : Buffer.from(JSON.stringify(held)));
  }
  return dumps;
}
