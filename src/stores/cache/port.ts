import type { Blind, Sealed, SpaceId } from '../../domain/brands.js';
import type { Store } from '../store.js';

/** Sealed values that can be made again. It may lose any of them at any time. */
export interface Cache extends Store {
  get(space: SpaceId, key: Blind): Promise<Sealed | null>;
  set(space: SpaceId, key: Blind, value: Sealed, lifetimeMs: number): Promise<void>;
  /** Removes all of a space's entries, at a cost that does not depend on other spaces. */
  removeSpace(space: SpaceId): Promise<void>;
  count(space: SpaceId): Promise<number>;
  /** Empties it, for a restore. */
  clear(): Promise<void>;
}
