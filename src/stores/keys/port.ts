import type { Blind, Sealed, SpaceId, WrappedKey } from '../../domain/brands.js';
import type { Instant } from '../../platform/time.js';
import type { DurableStore } from '../store.js';

/** Wrapped keys and the journal. It stands apart from the data, so that a data backup holds no keys. */
export interface KeyStore extends DurableStore {
  /**
   * Adds a key unless one has its kind and id, and returns the key that stands. Null, with nothing added, when the key is
   * not wrapped by the current master. The very first key makes its master the current one.
   */
  add(key: StoredKey): Promise<StoredKey | null>;
  /** Compare-and-swap of a key's wrapping. False when the key has changed or is gone: a destroyed key is never written back. */
  replace(key: StoredKey, wrapping: Pick<StoredKey, 'wrapped' | 'master'>): Promise<boolean>;
  get(name: KeyName): Promise<StoredKey | null>;
  /** Oldest first. */
  list(kind: KeyKind): Promise<StoredKey[]>;
  /** Removes a key. True once its bytes have left the store's files, as far as the adapter can see to that. */
  destroy(name: KeyName): Promise<boolean>;
  /** What `destroy` does and what it leaves, in words for a receipt. */
  readonly howDestroyed: string;
  /** Clears replaced bytes out of the store's files. False while something is in the way. */
  scrub(): Promise<boolean>;
  readonly masters: MasterTable;
  readonly journal: Journal;
}

/** Which master keys wrap the keys, by their ids. */
export interface MasterTable {
  /** The one that new keys must be wrapped by. Null until there is a key. */
  current(): Promise<string | null>;
  setCurrent(master: string): Promise<void>;
  /** The current one, and all that still wrap a key. */
  inUse(): Promise<string[]>;
  /** The keys that are wrapped by another master than this. */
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

/** What must stay done even when the data is put back from an older backup. Ids only; `request` is the caller's reference, sealed. */
export type JournalEvent =
  | ({ tenant: string; at: Instant } & (
      | { kind: 'erasure'; id: string; space: SpaceId | null; lookup?: Blind; request: Sealed }
      | { kind: 'closure'; space: SpaceId; session: Blind }
      | { kind: 'tenant-erasure'; id: string; request: Sealed }
      | { kind: 'destruction'; space: SpaceId }
      | { kind: 'deletion'; space: SpaceId; ids: string[]; valueIds: string[] }
      | { kind: 'hold'; id: string; lookup: Blind; request: Sealed }
      | { kind: 'lifting'; id: string }
      // Of a user's suppressions, the one with the highest `order` stands. In format version 1 that was the entry's `seq`.
      | { kind: 'suppression'; lookup: Blind; lifted: boolean; order?: number }
      | { kind: 'revocation'; id: string }
    ))
  | { kind: 'restore'; at: Instant };

export type JournalEntry = JournalEvent & { seq: number };

/** An entry as it is stored, for copying. */
export interface JournalRow {
  seq: number;
  event: string;
}

/** Only ever grows. */
export interface Journal {
  /** Returns the entry's `seq`: the next one, or `atLeast` if that is higher. */
  append(event: JournalEvent, atLeast?: number): Promise<number>;
  /** Rejects as `append` would, and adds nothing. */
  checkWritable(): Promise<void>;
  /** In order. */
  after(seq: number, limit: number): Promise<JournalEntry[]>;
  rowsAfter(seq: number, limit: number): Promise<JournalRow[]>;
  /** The last entry's `seq`, or 0. */
  last(): Promise<number>;
  /** Adds the entries of another copy that this one lacks. Throws a `SetupError` if the two disagree on one. */
  merge(rows: readonly JournalRow[]): Promise<void>;
}
