import type { Blind, SpaceId } from '../../../domain/brands.js';
import type {
  FactRecord,
  LedgerRecord,
  RecordFilter,
  RecordStatus,
  Stored,
} from '../../../domain/records.js';
import type { Instant } from '../../../platform/time.js';

export interface RecordQuery extends RecordFilter {
  kinds: readonly LedgerRecord['kind'][];
  /** Leaves out what is deleted, or expired by then. */
  liveAt: Instant;
  /** Leaves out what is private to another agent. */
  agent?: Blind;
  owners?: readonly SpaceId[] | undefined;
  statuses?: readonly RecordStatus[];
  /** Leaves out each memory that a live one stands for. */
  unmerged?: boolean;
  session?: Blind | undefined;
  /** Only facts that held at that time. */
  validAt?: Instant | undefined;
  newestFirst?: boolean;
  /** The `seq` of the last record of the page before. */
  cursor?: number | undefined;
  /** In order of `at`, and not of writing. `cursorAt` is that of the last record of the page before. */
  byTime?: { cursorAt: Instant | undefined };
  limit: number;
}

export interface RecordRef {
  space: SpaceId;
  id: string;
}

/** Work that waits, and since when the oldest of it has. */
export interface Backlog {
  count: number;
  since: Instant | null;
}

/** Except for `list`, these return records in any state. */
export interface RecordTable {
  get(space: SpaceId, ids: readonly string[]): Promise<Stored[]>;
  list(space: SpaceId, query: RecordQuery): Promise<Stored[]>;
  bySourceKey(space: SpaceId, keys: readonly Blind[]): Promise<Stored[]>;
  /** Every fact with this subject. */
  factsAbout(space: SpaceId, subject: Blind): Promise<Stored<FactRecord>[]>;
  derivedFrom(space: SpaceId, sourceIds: readonly string[]): Promise<Stored[]>;
  /** The records that use any of these vault entries. */
  using(space: SpaceId, valueIds: readonly string[]): Promise<Stored[]>;
  /** In order of version. */
  changedSince(space: SpaceId, version: number, limit: number): Promise<Stored[]>;
  /** All of a space's records, or those of one owner, in the order of their writing. */
  pages(space: SpaceId, size: number, owner?: SpaceId): AsyncIterable<Stored[]>;
  /** How many records are due, and since when the oldest is. */
  backlog(now: Instant): Promise<Backlog>;
  /** What is deleted or expired and not yet purged, longest overdue first, outside fenced and held spaces. */
  due(now: Instant, limit: number, except: readonly SpaceId[]): Promise<RecordRef[]>;
}

/** What is left of a purged record: enough to update a cache, and to purge the indexes once more. */
export interface Tombstone extends RecordRef {
  vectorIds: string[];
}

export interface TombstoneTable {
  since(space: SpaceId, version: number): Promise<string[]>;
  due(now: Instant, limit: number, except: readonly SpaceId[]): Promise<Tombstone[]>;
  remove(space: SpaceId, ids: readonly string[]): Promise<void>;
}
