import type { Turned } from '../domain/brands.js';
import { MINUTE } from '../domain/time.js';
import { checkVector } from '../memory/embedder-record.js';
import type { Embedder } from '../models/embedder.js';
import type { RouterParts } from './parts.js';
import { orDegraded, type Search } from './search.js';

const CACHE_LIFETIME = 10 * MINUTE;

/** The query's vector, turned for its space. Agents repeat themselves, so it is cached, sealed. */
export async function queryVector(parts: RouterParts, embedder: Embedder, search: Search): Promise<Turned> {
  const turned = async (): Promise<Turned> => search.space.cipher.turn(await search.embed(embedder));
  const vector = await (search.mayCache ? throughCache(parts, embedder, search, turned) : turned());
  await checkVector(parts.stores.ledger, embedder.model, vector, { storing: false });
  return vector;
}

async function throughCache(
  parts: RouterParts,
  embedder: Embedder,
  search: Search,
  make: () => Promise<Turned>,
): Promise<Turned> {
  const { cache } = parts.stores;
  const { id, cipher } = search.space;
  const key = cipher.blind('query', embedder.model, String(embedder.dimensions), search.question.masked);
  const binding = `query:${key}`;

  const cached = await orDegraded(parts, search, 'cache', async () => {
    const sealed = await cache.get(id, key);
    return sealed && cipher.openVector(binding, sealed);
  });
  if (cached) return cached;
  const vector = await make();
  await orDegraded(parts, search, 'cache', () =>
    cache.set(id, key, cipher.sealVector(binding, vector), CACHE_LIFETIME),
  );
  return vector;
}
