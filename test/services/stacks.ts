import { inject, onTestFinished } from 'vitest';
import { isolatedAws } from './aws.js';
import { inNeo4j, inPostgres, inQdrant, inRedis, inS3Vectors, type Place } from './places.js';

const STACKS = {
  services: (servers) => ({
    ledger: () => inPostgres(servers.postgres),
    keys: () => inPostgres(servers.postgres),
    graph: () => inNeo4j(servers.neo4j),
    vector: () => inQdrant(servers.qdrant),
    cache: () => inRedis(servers.redis),
  }),
  aws: (servers) => ({ vector: () => inS3Vectors(servers.s3vectors) }),
  'aws-per-tenant': (servers) => ({ vector: () => inS3Vectors(servers.s3vectors, { perTenant: true }) }),
};

/** The settings of new, empty stores on the shared servers, which are wiped when the test ends. */
export async function newStack(name: keyof typeof STACKS, only?: string): Promise<Record<string, string>> {
  const servers = inject('servers');
  const wanted = Object.entries<() => Promise<Place>>(STACKS[name](servers)).filter(
    ([store]) => store === (only ?? store),
  );
  const places = await Promise.all(wanted.map(async ([store, make]) => ({ store, ...(await make()) })));
  onTestFinished(async () => {
    await Promise.all(places.map((place) => place.wipe()));
  });
  return {
    ...Object.fromEntries(places.map(({ store, url }) => [`MEMVEIL_${store.toUpperCase()}_URL`, url])),
    ...(name.startsWith('aws') && {
      ...isolatedAws,
      MEMVEIL_MASTER_KEY: servers.kmsKey,
      MEMVEIL_KMS_ENDPOINT: servers.moto,
    }),
  };
}
