import type { Blind, SpaceId, Turned } from '../../domain/brands.js';
import type { RecordFilter } from '../../domain/records.js';
import type { Instant } from '../../platform/time.js';
import type { DurableStore } from '../store.js';

/**
 * Stores one vector for each passage. Deleting and counting go by id, because not every store can do them by
 * filter.
 */
export interface VectorStore extends DurableStore {
  /** Adds points, or replaces those with the same id. */
  put(space: SpaceId, points: readonly Point[]): Promise<void>;
  /** Filters by space, expiry and `filter` first, then returns the nearest points, best first. */
  search(space: SpaceId, search: VectorSearch): Promise<Neighbour[]>;
  remove(space: SpaceId, ids: readonly string[]): Promise<void>;
  /** How many of these points the store holds, expired or not. */
  count(space: SpaceId, ids: readonly string[]): Promise<number>;
  /** Empties the store for a rebuild. */
  clear(): Promise<void>;
}

export interface Point {
  /** A UUID. */
  id: string;
  record: string;
  vector: Turned;
  at: Instant;
  expiresAt: Instant | null;
  labels: readonly Blind[];
}

export interface VectorSearch {
  vector: Turned;
  filter: RecordFilter;
  now: Instant;
  limit: number;
}

export interface Neighbour {
  record: string;
  /** The cosine. */
  score: number;
}
