import type { Turned } from '../domain/brands.js';
import { itemAt } from '../domain/lists.js';
import { MINUTE } from '../domain/time.js';
import { checkVector } from '../memory/embedder-record.js';
import type { Embedder } from '../models/embedder.js';
import type { RouterParts } from './parts.js';
import { orDegraded, type Search } from './search.js';

const CACHE_LIFETIME = 10 * MINUTE;

/** The query's vector, turned for its space. Agents repeat themselves, so it is cached, sealed. */
export async function queryVector(parts: RouterParts, embedder: Embedder, search: Search): Promise<Turned> {
  const { cache, ledger } = parts.stores;
  const { id, cipher } = search.space;
  const key = cipher.blind('query', embedder.model, String(embedder.dimensions), search.question.masked);
  const binding = `query:${key}`;

  let vector = await orDegraded(parts, search, 'cache', async () => {
    const sealed = await cache.get(id, key);
    return sealed && cipher.openVector(binding, sealed);
  });
  if (!vector) {
    vector = cipher.turn(itemAt(await embedder.embed([search.question.masked], 'query'), 0));
    const sealed = cipher.sealVector(binding, vector);
    await orDegraded(parts, search, 'cache', () => cache.set(id, key, sealed, CACHE_LIFETIME));
  }
  await checkVector(ledger, embedder.model, vector, { storing: false });
  return vector;
}
