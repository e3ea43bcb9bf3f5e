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
  /** Under a legal hold, nothing of it is purged. */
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
  /** The teams that hold records which this user's space owns. */
  teamsOf(owner: SpaceId): Promise<Space[]>;
  /** Open spaces in which at least `count` episodes wait, or any have waited `since` then. */
  unconsolidated(tenant: string, due: { count: number; since: Instant }, limit: number): Promise<SpaceId[]>;
  /** Commits a fenced space to the loss of its key, after which no hold can keep it. False if a hold does, or it is not fenced. */
  commitToErasure(id: SpaceId, options: { despiteHolds: boolean }): Promise<boolean>;
  each(tenant: string): AsyncIterable<Space>;
  /** Also of a space that has been erased. */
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
  /** The sessions that have messages which the reader may see, the last written first. `cursor` is a `seq`. */
  list(
    space: SpaceId,
    reader: Reader,
    page: { cursor?: number | undefined; limit: number },
  ): Promise<SessionSpan[]>;
  endedAt(space: SpaceId, session: Blind): Promise<Instant | null>;
}
