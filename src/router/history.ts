import { statusOf } from '../domain/facts.js';
import { chunks, idsOf } from '../domain/lists.js';
import {
  isFact,
  isFor,
  isLive,
  isMemory,
  isVisible,
  matches,
  type MemoryRecord,
  type RecordFilter,
  type Stored,
} from '../domain/records.js';
import { hasPassed } from '../domain/time.js';
import { isCyrillic } from '../language/languages.js';
import type { RouterParts } from './parts.js';
import { queryVector } from './query-vector.js';
import { rank, type Ranked } from './ranking.js';
import { orDegraded, type Search } from './search.js';

export interface Found extends Omit<Ranked, 'id'> {
  record: Stored<MemoryRecord>;
  outdated: boolean;
}

export interface History {
  found: Found[];
  /** The highest cosine of any of them, which unlike a score can be compared with another space's. */
  nearest: number;
}

/** One page of the strictest vector store. */
const NEAREST = 100;

/** Vector and keyword search propose, their signals are fused, and the ledger has the last word. */
export async function searchHistory(
  parts: RouterParts,
  search: Search,
  filter: RecordFilter,
  minScore: number,
): Promise<History> {
  const { space, question, topK } = search;
  const [cosines, index] = await Promise.all([nearest(parts, search, filter), parts.keywords.of(space)]);
  search.searched.add('keyword');

  // Embedding may have taken a while, and what expired meanwhile is gone.
  const reader = { ...search.reader, now: parts.clock() };
  const ranked = rank({
    index,
    question,
    cosines,
    trustCosines:
      cosines !== null &&
      (parts.embedder?.englishOnly !== true || !question.words.some(({ folded }) => isCyrillic(folded))),
    isEligible: (document) =>
      !hasPassed(document.expiresAt, reader.now) &&
      (document.privateTo === null || document.privateTo === reader.agent) &&
      (reader.owners?.includes(document.owner) ?? true) &&
      matches(document, filter),
    now: reader.now,
    weights: parts.weights,
  }).filter(({ score }) => score >= minScore);

  // Of near-duplicates that have been merged, the best stands for all.
  const found = new Map<string, Omit<Found, 'outdated'>>();
  for (const candidates of chunks(ranked, topK)) {
    if (found.size >= topK) break;
    const records = await space.records.get(idsOf(candidates));
    for (const { id, score, signals } of candidates) {
      const record = records.find((stored) => stored.id === id);
      if (!record || !isMemory(record) || !isVisible(record, reader) || !matches(record, filter)) continue;
      if (!found.has(record.mergedInto ?? id)) found.set(record.mergedInto ?? id, { record, score, signals });
    }
  }
  const best = [...found.values()].slice(0, topK);
  return {
    found: await markOutdated(search, best),
    nearest: Math.max(0, ...best.map(({ record }) => cosines?.get(record.id) ?? 0)),
  };
}

/** Each record's best passage. */
async function nearest(
  parts: RouterParts,
  search: Search,
  filter: RecordFilter,
): Promise<Map<string, number> | null> {
  const { embedder } = parts;
  if (!embedder) return null;
  const neighbours = await orDegraded(parts, search, 'vector', async () => {
    const vector = await queryVector(parts, embedder, search);
    return parts.stores.vector.search(search.space.id, {
      vector,
      filter,
      now: search.reader.now,
      limit: NEAREST,
    });
  });
  if (!neighbours) return null;
  search.searched.add('vector');
  const best = new Map<string, number>();
  for (const { record, score } of neighbours) if (!best.has(record)) best.set(record, score);
  return best;
}

async function markOutdated(
  { space, reader }: Search,
  found: readonly Omit<Found, 'outdated'>[],
): Promise<Found[]> {
  const derived = await space.records.derivedFrom(found.map(({ record }) => record.id));
  const past = derived
    .filter(isFact)
    .filter(
      (fact) =>
        isLive(fact, reader.now) &&
        isFor(fact, reader) &&
        ['superseded', 'retracted'].includes(statusOf(fact, reader.now)),
    );
  const outdated = new Set(past.flatMap(({ sources }) => sources.map(({ id }) => id)));
  return found.map((item) => ({ ...item, outdated: outdated.has(item.record.id) }));
}
