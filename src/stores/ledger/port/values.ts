import type { Blind, Sealed, SpaceId } from '../../../domain/brands.js';
import type { Instant } from '../../../platform/time.js';
import type { RecordRef } from './records.js';

export interface VaultEntry {
  id: string;
  token: Sealed;
  /** Null if the token is reserved but stands for no value. */
  value: Sealed | null;
}

export interface ValueUse {
  id: string;
  keptUntil: Instant | null;
  /** Whether any record outside `except` uses the entry. */
  used: boolean;
}

export interface ValueTable {
  changedSince(space: SpaceId, version: number): Promise<(VaultEntry & { version: number })[]>;
  /** Reports the use of each entry that has a value. With `liveAt`, only records that are live at that time count. */
  uses(
    space: SpaceId,
    ids: readonly string[],
    options?: { liveAt?: Instant; except?: readonly string[] },
  ): Promise<ValueUse[]>;
  /** Entries whose `keptUntil` has passed, outside fenced, held and restricted spaces. */
  due(now: Instant, limit: number, except: readonly SpaceId[]): Promise<RecordRef[]>;
  /** Of these entries, the ones that `sender` has sent lately. */
  sentBy(space: SpaceId, sender: Blind, ids: readonly string[], now: Instant): Promise<string[]>;
  /** Forgets who sent a value, once that is old enough. */
  removeExpired(now: Instant): Promise<void>;
}
