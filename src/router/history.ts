import { chunks } from '../domain/lists.js';
import {
  isFact,
  isLive,
  isMemory,
  isVisible,
  matches,
  type MemoryRecord,
  type RecordFilter,
} from '../domain/records.js';
import { hasPassed } from '../domain/time.js';
import { termsOf } from '../language/terms.js';
import type { RouterParts } from './parts.js';
import { queryVector } from './query-vector.js';
import { orDegraded, type Search } from './search.js';

export interface Found {
  record: MemoryRecord;
  score: number;
  outdated: boolean;
}

const CANDIDATES = 200;

/** Vector and keyword search propose, their scores are fused, and the ledger has the last word. */
export async function searchHistory(
  parts: RouterParts,
  search: Search,
  filter: RecordFilter,
  minScore: number,
): Promise<Found[]> {
  const { space, reader, topK } = search;
  const [cosines, index] = await Promise.all([nearest(parts, search, filter), parts.keywords.of(space)]);
  const keywords = index.search(termsOf(search.query), filter, reader.now, CANDIDATES);
  search.searched.add('keyword');

  const best = Math.max(...keywords.values(), 1e-9);
  const ranked = [...new Set([...cosines.keys(), ...keywords.keys()])]
    .map((id) => ({
      id,
      score: 0.6 * Math.max(0, cosines.get(id) ?? 0) + (0.4 * (keywords.get(id) ?? 0)) / best,
    }))
    .filter(({ score }) => score >= minScore)
    .toSorted((a, b) => b.score - a.score);

  const found: Omit<Found, 'outdated'>[] = [];
  for (const candidates of chunks(ranked, topK)) {
    if (found.length >= topK) break;
    const records = await parts.stores.ledger.records.get(
      space.id,
      candidates.map(({ id }) => id),
    );
    for (const { id, score } of candidates) {
      const record = records.find((stored) => stored.id === id);
      if (record && isMemory(record) && isVisible(record, reader) && matches(record, filter))
        found.push({ record, score });
    }
  }
  return markOutdated(parts, search, found.slice(0, topK));
}

/** Each record's best passage. */
async function nearest(
  parts: RouterParts,
  search: Search,
  filter: RecordFilter,
): Promise<Map<string, number>> {
  const { embedder } = parts;
  if (!embedder) return new Map();
  const neighbours = await orDegraded(parts, search, 'vector', async () => {
    const vector = await queryVector(parts, embedder, search);
    return parts.stores.vector.search(search.space.id, {
      vector,
      filter,
      now: search.reader.now,
      limit: CANDIDATES,
    });
  });
  if (neighbours) search.searched.add('vector');
  return new Map(neighbours?.toReversed().map(({ record, score }) => [record, score]));
}

async function markOutdated(
  { stores }: RouterParts,
  { space, reader }: Search,
  found: readonly Omit<Found, 'outdated'>[],
): Promise<Found[]> {
  const derived = await stores.ledger.records.derivedFrom(
    space.id,
    found.map(({ record }) => record.id),
  );
  const superseded = derived
    .filter(isFact)
    .filter((fact) => isLive(fact, reader.now) && hasPassed(fact.edge.validUntil, reader.now));
  const outdated = new Set(superseded.flatMap(({ sources }) => sources.map(({ id }) => id)));
  return found.map((item) => ({ ...item, outdated: outdated.has(item.record.id) }));
}
