import type { Sealed, SpaceId } from '../../../domain/brands.js';
import type { Instant } from '../../../platform/time.js';
import type { RecordRef } from './records.js';

export interface VaultEntry {
  id: string;
  token: Sealed;
  /** Null when the token is taken and stands for nothing. */
  value: Sealed | null;
}

export interface ValueUse {
  id: string;
  keptUntil: Instant | null;
  /** Whether any record uses it, other than those that were excepted. */
  used: boolean;
}

export interface ValueTable {
  changedSince(space: SpaceId, version: number): Promise<(VaultEntry & { version: number })[]>;
  /** How the entries that hold a value are used. With `liveAt`, only records live at that time count. */
  uses(
    space: SpaceId,
    ids: readonly string[],
    options?: { liveAt?: Instant; except?: readonly string[] },
  ): Promise<ValueUse[]>;
  /** Entries whose time after their last use has run out, outside fenced and held spaces. */
  due(now: Instant, limit: number, except: readonly SpaceId[]): Promise<RecordRef[]>;
}
