import type { Team, User } from '../../../domain/access.js';
import type { Blind, Sealed, SpaceId } from '../../../domain/brands.js';
import type { Reader } from '../../../domain/records.js';
import type { Instant } from '../../../platform/time.js';
import type { JournalEvent } from '../../keys/port.js';
import type { AuditEvent } from '../../../domain/audit.js';
import type { Case } from './cases.js';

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
  /** Since when the user's processing is restricted: the space is kept, but agents neither read nor write it. */
  restrictedAt: Instant | null;
  /** The user's id, sealed with the space's key. Null until a write has given the id. */
  sealedUserId: Sealed | null;
  version: number;
  /** The version at which its vault last changed. */
  vaultVersion: number;
}

export interface SpaceTable {
  find(user: User): Promise<Space | null>;
  get(id: SpaceId): Promise<Space | null>;
  /** Adds a space, unless the user has one or is suppressed. */
  create(id: SpaceId, of: User | Team, sealedUserId?: Sealed): Promise<boolean>;
  /** Gives a space the id of its user, unless it has one. This counts as a change of the vault. */
  keepUserId(id: SpaceId, sealedUserId: Sealed): Promise<void>;
  /**
   * Restricts a space, or lifts the restriction. A new event is given the space's next `order`, and is queued for
   * the journal. Returns false if the space is gone.
   */
  restrict(
    event: JournalEvent & { kind: 'restriction' },
    also: { audit: AuditEvent; case?: Case; journal?: JournalEvent | undefined },
  ): Promise<boolean>;
  /** A page of a tenant's users, in order of `lookup`. */
  users(
    tenant: string,
    query: { only: 'held' | 'restricted' | undefined; after: string; limit: number },
  ): Promise<Space[]>;
  /** The readable spaces whose vault has changed since the people index saw it, in order of id. */
  unindexed(tenant: string, afterId: string, limit: number): Promise<Space[]>;
  /** Counts those spaces, for each tenant that has any. */
  countUnindexed(tenant?: string): Promise<Map<string, number>>;
  markIndexed(spaces: readonly { space: SpaceId; version: number }[]): Promise<void>;
  markAllUnindexed(): Promise<void>;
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
