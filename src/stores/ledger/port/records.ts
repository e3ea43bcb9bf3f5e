import type { Blind, SpaceId } from '../../../domain/brands.js';
import type {
  FactRecord,
  LedgerRecord,
  MemoryRecord,
  RecordFilter,
  RecordStatus,
  Stored,
} from '../../../domain/records.js';
import type { Instant } from '../../../platform/time.js';

export interface RecordQuery extends RecordFilter {
  kinds: readonly LedgerRecord['kind'][];
  /** Excludes records that are deleted, or expired at this time. */
  liveAt: Instant;
  /** Excludes records that are private to another agent. */
  agent?: Blind;
  owners?: readonly SpaceId[] | undefined;
  statuses?: readonly RecordStatus[];
  /** Excludes memories that were merged into a live memory. */
  unmerged?: boolean;
  /** Only the duplicates that were merged into this memory. */
  mergedInto?: string;
  session?: Blind | undefined;
  /** Only facts that were valid at this time. */
  validAt?: Instant | undefined;
  newestFirst?: boolean;
  /** The `seq` of the last record of the page before. */
  cursor?: number | undefined;
  /** Orders by `at` and not by `seq`. `cursorAt` is the `at` of the previous page's last record. */
  byTime?: { cursorAt: Instant | undefined };
  limit: number;
}

/** The records whose `seq` is above `after`, and at most `last`. */
export interface SeqRange {
  after: number;
  last: number;
}

export interface RecordRef {
  space: SpaceId;
  id: string;
}

/** The number of waiting items, and since when the oldest has waited. */
export interface Backlog {
  count: number;
  since: Instant | null;
}

/** Only `list` filters by status and expiry. The other methods also return deleted and expired records. */
export interface RecordTable {
  get(space: SpaceId, ids: readonly string[]): Promise<Stored[]>;
  list(space: SpaceId, query: RecordQuery): Promise<Stored[]>;
  bySourceKey(space: SpaceId, keys: readonly Blind[]): Promise<Stored[]>;
  /** Every fact with this subject. */
  factsAbout(space: SpaceId, subject: Blind): Promise<Stored<FactRecord>[]>;
  derivedFrom(space: SpaceId, sourceIds: readonly string[]): Promise<Stored[]>;
  /** The records that use any of these vault entries. */
  using(space: SpaceId, valueIds: readonly string[]): Promise<Stored[]>;
  /** The records that changed after `version`, in order of version. */
  changedSince(space: SpaceId, version: number, limit: number): Promise<Stored[]>;
  /** The first memories in a range, in order. */
  memoriesIn(space: SpaceId, range: SeqRange, limit: number): Promise<Stored<MemoryRecord>[]>;
  /** All of a space's records, or those of one owner, in the order of their writing. */
  pages(space: SpaceId, size: number, owner?: SpaceId): AsyncIterable<Stored[]>;
  /** Counts a space's live records by kind. */
  countByKind(space: SpaceId, now: Instant): Promise<Map<LedgerRecord['kind'], number>>;
  /** Counts the records that are due for a purge. */
  backlog(now: Instant): Promise<Backlog>;
  /**
   * Deleted or expired records that await a purge, longest overdue first, outside fenced and held spaces. A
   * restriction keeps expired records, but not deleted ones.
   */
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
