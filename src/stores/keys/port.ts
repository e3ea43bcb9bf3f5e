import type { Blind, Sealed, SpaceId, WrappedKey } from '../../domain/brands.js';
import type { CaseKind, Tally, TenantPlan } from '../../domain/cases.js';
import type { Lifetimes } from '../../domain/retention.js';
import type { Instant } from '../../platform/time.js';
import type { DurableStore } from '../store.js';

/**
 * Stores wrapped keys, the journal and the people index. It is separate from the data, so that a data backup
 * contains no keys.
 */
export interface KeyStore extends DurableStore {
  /**
   * Adds a key unless its kind and id exist, and returns the stored key. Returns null and adds nothing if the key
   * is not wrapped by the current master key. The very first key makes its master key the current one.
   */
  add(key: StoredKey): Promise<StoredKey | null>;
  /** Compare-and-swap of a key's wrapping. False when the key has changed or is gone: a destroyed key is never written back. */
  replace(key: StoredKey, wrapping: Pick<StoredKey, 'wrapped' | 'master'>): Promise<boolean>;
  get(name: KeyName): Promise<StoredKey | null>;
  /** Oldest first. */
  list(kind: KeyKind): Promise<StoredKey[]>;
  /**
   * Removes a key, and its space's entries in the people index. Returns true once the key's bytes have left the
   * store's files, as far as the adapter can ensure that.
   */
  destroy(name: KeyName): Promise<boolean>;
  /** Describes what `destroy` does and what may remain. The text goes into erasure receipts. */
  readonly howDestroyed: string;
  /** Clears replaced bytes out of the store's files. Returns false while a reader blocks that. */
  scrub(): Promise<boolean>;
  readonly masters: MasterTable;
  readonly journal: Journal;
  readonly people: PeopleIndex;
}

/** The buckets of one space's values, as they were at one version of its vault. */
export interface SpaceBuckets {
  tenant: string;
  space: SpaceId;
  version: number;
  buckets: readonly Blind[];
}

/**
 * Proposes the spaces that may contain a value. The index is kept beside the keys, so that no backup has a space's
 * buckets unless it also has the space's key.
 */
export interface PeopleIndex {
  /** Replaces each space's buckets. Only adds to buckets that are newer, and skips a space whose key is destroyed. */
  put(spaces: readonly SpaceBuckets[]): Promise<void>;
  /** The spaces that have all the buckets of any one group, in order of id. */
  spacesIn(tenant: string, groups: readonly (readonly Blind[])[]): Promise<SpaceId[]>;
  clear(): Promise<void>;
}

/** Which master keys wrap the keys, by their ids. */
export interface MasterTable {
  /** The master key that must wrap new keys. Null until the first key is added. */
  current(): Promise<string | null>;
  setCurrent(master: string): Promise<void>;
  /** The current master key, and every other that still wraps a key. */
  inUse(): Promise<string[]>;
  /** The keys that are not wrapped by `master`. */
  listOthers(master: string, limit: number): Promise<StoredKey[]>;
  countOthers(master: string): Promise<number>;
}

export type KeyKind = 'space' | 'tenant' | 'signing';

export interface KeyName {
  kind: KeyKind;
  id: string;
}

export interface StoredKey extends KeyName {
  wrapped: WrappedKey;
  /** The id of the master key that wrapped it. */
  master: string;
  createdAt: Instant;
}

/**
 * A change that must survive a restore from an older backup. Ids and counts only: `request` is the caller's
 * reference and `receipt` is a receipt, both sealed.
 */
export type JournalEvent =
  | ({ tenant: string; at: Instant } & (
      | { kind: 'erasure'; id: string; space: SpaceId | null; lookup?: Blind; request: Sealed }
      | { kind: 'closure'; space: SpaceId; session: Blind }
      | { kind: 'tenant-erasure'; id: string; request: Sealed }
      | { kind: 'destruction'; space: SpaceId }
      | { kind: 'deletion'; space: SpaceId; ids: string[]; valueIds: string[] }
      | { kind: 'tenant-deletion'; id: string; plan: TenantPlan; request: Sealed }
      // A completed request that has a reference. Other entries repeat its effects.
      | {
          kind: 'case';
          id: string;
          of: Exclude<CaseKind, 'erasure' | 'merge'>;
          space: SpaceId | null;
          requestedAt: Instant;
          tally: Tally;
          request: Sealed;
          receipt: Sealed;
        }
      | { kind: 'retention'; space: SpaceId; ids: string[]; lifetimes: Lifetimes }
      // `id` is the memory, which has had this many `corrections`.
      | { kind: 'correction'; space: SpaceId; id: string; corrections: number }
      // A space's restriction event with the highest `order` wins.
      | { kind: 'restriction'; space: SpaceId; lifted: boolean; order?: number }
      | { kind: 'hold'; id: string; lookup: Blind; request: Sealed }
      | { kind: 'lifting'; id: string }
      // A user's suppression event with the highest `order` wins. Format version 1 used the entry's `seq` instead.
      | { kind: 'suppression'; lookup: Blind; lifted: boolean; order?: number; erasure?: string }
      | { kind: 'revocation'; id: string }
    ))
  | { kind: 'restore'; at: Instant };

export type JournalEntry = JournalEvent & { seq: number };

/** An entry as it is stored, for copying. */
export interface JournalRow {
  seq: number;
  event: string;
}

/** The append-only log that a restore replays. */
export interface Journal {
  /** Returns the entry's `seq`: the next one, or `atLeast` if that is higher. */
  append(event: JournalEvent, atLeast?: number): Promise<number>;
  /** Rejects as `append` would, and adds nothing. */
  checkWritable(): Promise<void>;
  /** The entries after `seq`, in order. */
  after(seq: number, limit: number): Promise<JournalEntry[]>;
  rowsAfter(seq: number, limit: number): Promise<JournalRow[]>;
  /** The last entry's `seq`, or 0. */
  last(): Promise<number>;
  /** Adds the missing entries from another copy of the journal. Throws a `SetupError` if the copies disagree. */
  merge(rows: readonly JournalRow[]): Promise<void>;
}
