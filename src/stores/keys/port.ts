import type { Blind, SpaceId, WrappedKey } from '../../domain/brands.js';
import type { Instant } from '../../domain/time.js';
import type { DurableStore } from '../store.js';

/** Wrapped keys and the journal. It stands apart from the data, so that a data backup holds no keys. */
export interface KeyStore extends DurableStore {
  /** Adds a key unless one has its kind and id, and returns the key that stands. */
  add(key: StoredKey): Promise<StoredKey>;
  get(name: KeyName): Promise<StoredKey | null>;
  /** Oldest first. */
  list(kind: KeyKind): Promise<StoredKey[]>;
  /** Removes a key. True once its bytes have left the store's files, as far as the adapter can see to that. */
  destroy(name: KeyName): Promise<boolean>;
  readonly journal: Journal;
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

/** What must stay done even when the data is put back from an older backup. Ids only. */
export type JournalEvent = { tenant: string; at: Instant } & (
  | { kind: 'erasure'; id: string; space: SpaceId }
  | { kind: 'deletion'; space: SpaceId; ids: string[] }
  | { kind: 'suppression'; lookup: Blind; lifted: boolean }
  | { kind: 'revocation'; id: string }
);

export type JournalEntry = JournalEvent & { seq: number };

/** Only ever grows. */
export interface Journal {
  append(event: JournalEvent): Promise<void>;
  /** In order. */
  after(seq: number, limit: number): Promise<JournalEntry[]>;
}
