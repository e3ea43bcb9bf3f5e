import type { Blind, Sealed, SpaceId } from '../../domain/brands.js';
import { MINUTE } from '../../platform/time.js';
import type { Store } from '../store.js';

/** A space as a request found it. */
export interface SpaceVersion {
  id: SpaceId;
  version: number;
}

/** How long a removal keeps out the values of requests that began before it. No request lasts so long. */
export const REMOVAL_LIFETIME = 10 * MINUTE;

/** Sealed values that can be made again. It may lose any of them at any time. */
export interface Cache extends Store {
  get(space: SpaceId, key: Blind): Promise<Sealed | null>;
  /** Does nothing if the space has been removed at that version or a later one. */
  set(space: SpaceVersion, key: Blind, value: Sealed, lifetimeMs: number): Promise<void>;
  /** Removes all of a space's entries, at a cost that does not depend on other spaces. */
  removeSpace(space: SpaceVersion): Promise<void>;
  count(space: SpaceId): Promise<number>;
  /** Empties it, for a restore. */
  clear(): Promise<void>;
}
