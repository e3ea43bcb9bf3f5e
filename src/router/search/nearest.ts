import { ruleFor } from '../../domain/categories.js';
import { checkVector } from '../../indexing/embedder-record.js';
import { isNonLatin } from '../../language/alphabets.js';
import { categorise } from '../../models/categories.js';
import { toUnitLength } from '../../models/embedder.js';
import { applyLayer, type Adapter } from '../../models/heads.js';
import type { Services } from '../../services.js';
import { orDegraded } from '../degraded.js';
import type { Search } from './search.js';

/** The largest page that every vector store can return. */
const NEAREST = 100;

interface Probe {
  vector: Float32Array;
  closenessOf(cosine: number): number;
}

/**
 * The nearest records, each with the closeness of its best passage: 0 for unrelated texts, and 1 for
 * identical texts. Empty if vector search is unavailable, or the embedder does not know the query's language.
 */
export async function nearestTo(services: Services, search: Search): Promise<Map<string, number>> {
  const { embedder, stores, heads } = services;
  const { space, query, question, filter, reader } = search;
  const best = new Map<string, number>();
  if (!embedder) return best;

  await orDegraded(services, search, 'vector', async () => {
    if (embedder.remote && !(await queryMayGoOut(services, search))) return;
    const plain = await query.vectorBy(embedder);
    const probe: Probe =
      embedder.model === heads.adapter.embedder
        ? adapted(plain, heads.adapter)
        : { vector: plain, closenessOf: (cosine) => cosine };
    const vector = space.cipher.rotateVector(probe.vector);
    const isComparable = checkVector(stores.ledger, embedder.model, vector, { storing: false });
    const neighbours = await stores.vector.after(isComparable, search.lagNoted).search(space.id, {
      vector,
      filter,
      now: reader.now,
      limit: NEAREST,
    });
    search.searched.add('vector');
    if (embedder.englishOnly && question.words.some(({ folded }) => isNonLatin(folded))) return;
    for (const { record, score } of neighbours)
      if (!best.has(record)) best.set(record, probe.closenessOf(score));
  });
  return best;
}

/** A query can reveal a special category too, so the policy may keep it from a remote embedder. */
async function queryMayGoOut({ encoder }: Services, { space, query }: Search): Promise<boolean> {
  const { categories } = space.policy;
  if (categories.size === 0) return true;
  const [read] = encoder ? await categorise(encoder, [query.masked], { urgent: true }) : [];
  return read !== undefined && ruleFor(categories, read.categories).remote;
}

function adapted(plain: Float32Array, adapter: Adapter): Probe {
  const { unrelated, same } = adapter;
  const vector = applyLayer(adapter, plain);
  const length = Math.hypot(...vector);
  return {
    vector: toUnitLength(vector),
    closenessOf: (cosine) => (cosine * length - unrelated) / (same - unrelated),
  };
}
