import type { Team, User } from '../../../domain/access.js';
import type { Blind, SpaceId } from '../../../domain/brands.js';
import type { Reader } from '../../../domain/records.js';
import type { Instant } from '../../../platform/time.js';

export interface Space {
  id: SpaceId;
  tenant: string;
  lookup: Blind;
  /** The team's name, or null for a user's space. */
  team: string | null;
  /** A fenced space is being erased, and takes no more changes. */
  fenced: boolean;
  /** The space is under a legal hold, so nothing in it is purged. */
  held: boolean;
  version: number;
  /** The version at which its vault last changed. */
  vaultVersion: number;
}

export interface SpaceTable {
  find(user: User): Promise<Space | null>;
  get(id: SpaceId): Promise<Space | null>;
  /** Adds a space, unless the user has one or is suppressed. */
  create(id: SpaceId, of: User | Team): Promise<boolean>;
  /** The names of the tenant's teams that have a space. */
  teams(tenant: string): Promise<string[]>;
  /** The team spaces that contain records owned by this user's space. */
  teamsOf(owner: SpaceId): Promise<Space[]>;
  /** Unfenced spaces with at least `count` waiting episodes, or with an episode that has waited since `since`. */
  unconsolidated(tenant: string, due: { count: number; since: Instant }, limit: number): Promise<SpaceId[]>;
  /**
   * Passes the point of no return: from now on, no hold can save the space's key. Returns false if the space is
   * held or not fenced.
   */
  commitToErasure(id: SpaceId, options: { despiteHolds: boolean }): Promise<boolean>;
  each(tenant: string): AsyncIterable<Space>;
  /** Returns a space's tenant, even after the space was erased. */
  tenantOf(id: SpaceId): Promise<string>;
  anyIn(tenant: string): Promise<boolean>;
}

export interface SessionSpan {
  session: Blind;
  messages: number;
  firstAt: Instant;
  lastAt: Instant;
  /** The `seq` of its last message. */
  seq: number;
  endedAt: Instant | null;
}

export interface SessionTable {
  /** The sessions with messages that the reader may see, most recently written first. `cursor` is a `seq`. */
  list(
    space: SpaceId,
    reader: Reader,
    page: { cursor?: number | undefined; limit: number },
  ): Promise<SessionSpan[]>;
  endedAt(space: SpaceId, session: Blind): Promise<Instant | null>;
}
