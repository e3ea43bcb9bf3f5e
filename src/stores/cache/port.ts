import type { Blind, Sealed, SpaceId } from '../../domain/brands.js';
import { MINUTE } from '../../platform/time.js';
import type { Store } from '../store.js';

/** A space's id, with the version that a request read. */
export interface SpaceVersion {
  id: SpaceId;
  version: number;
}

/** How long after `removeSpace` the cache refuses values from older requests. No request lasts this long. */
export const REMOVAL_LIFETIME = 10 * MINUTE;

/** Sealed values that can be recomputed. The cache may lose any entry at any time. */
export interface Cache extends Store {
  get(space: SpaceId, key: Blind): Promise<Sealed | null>;
  /** Does nothing if the space has been removed at that version or a later one. */
  set(space: SpaceVersion, key: Blind, value: Sealed, lifetimeMs: number): Promise<void>;
  /** Removes all of a space's entries, at a cost that does not depend on other spaces. */
  removeSpace(space: SpaceVersion): Promise<void>;
  count(space: SpaceId): Promise<number>;
  /** Empties the cache, for a restore. */
  clear(): Promise<void>;
}
