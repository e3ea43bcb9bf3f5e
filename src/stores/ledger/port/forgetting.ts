import type { User } from '../../../domain/access.js';
import type { AuditEvent } from '../../../domain/audit.js';
import type { Blind, Sealed, SpaceId } from '../../../domain/brands.js';
import type { Instant } from '../../../platform/time.js';
import type { JournalEvent } from '../../keys/port.js';
import type { RememberedRequest } from './access.js';
import type { Recorded } from './audit.js';
import type { Backlog } from './records.js';
import type { Space } from './spaces.js';

/** Journal entries that were committed with what they record, and have yet to reach the key store. */
export interface UnjournaledTable {
  oldest(limit: number): Promise<{ id: string; event: JournalEvent }[]>;
  remove(ids: readonly string[]): Promise<void>;
}

export interface Erasure {
  id: string;
  tenant: string;
  /** A team is erased only as a part of its tenant. */
  scope: 'user' | 'team' | 'tenant';
  /** The erasure of a tenant that this one is part of. */
  parent: string | null;
  /** Null for a tenant, and for a user who was unknown. */
  space: SpaceId | null;
  requestedAt: Instant;
  completedAt: Instant | null;
  /** The caller's reference, under the tenant's key. */
  request: Sealed;
  /** What each store held when it was first asked, kept so that a resumed erasure reports the same. */
  found: Record<string, number>;
  receipt: Sealed | null;
}

export interface ErasureTable {
  /**
   * Records an erasure, fences its space and closes the space's sessions, in one commit. Returns the erasure
   * that stands: an earlier one, if it has this id or the space is already being erased. For a tenant it
   * does the same for each space, and gives each an erasure of its own.
   */
  begin(
    erasure: Pick<Erasure, 'id' | 'tenant' | 'scope' | 'space' | 'requestedAt' | 'request'>,
    also: Recorded & { closeSessionsUntil: Instant; request?: RememberedRequest | undefined },
  ): Promise<Erasure>;
  get(id: string): Promise<Erasure | null>;
  ofSpace(space: SpaceId): Promise<Erasure | null>;
  /** Those that were asked for, and not their parts: the open ones oldest first, or the complete ones newest first. */
  list(
    tenant: string,
    query: { open: boolean; after: Pick<Erasure, 'id' | 'requestedAt'> | null; limit: number },
  ): Promise<Erasure[]>;
  /** Those that are not complete, and whose space is under no hold. In the order of their ids, as are `partsOf`. */
  open(scope: Erasure['scope'], afterId: string, limit: number): Promise<Erasure[]>;
  partsOf(parent: string, afterId: string, limit: number): Promise<Erasure[]>;
  /** Whether the users that an erasure covers are still being erased, are all either erased or under a hold, or are erased. */
  waitingFor(erasure: Erasure): Promise<'pending' | 'held' | null>;
  /** All that are not complete. A tenant's counts beside its parts, and as held while any erasure in the tenant is. */
  backlog(): Promise<Record<'pending' | 'held', Backlog>>;
  /** Keeps the first count given for each store, and returns all that are kept. */
  noteFound(id: string, store: string, count: number): Promise<Erasure['found']>;
  /** The vector ids of a space's records and tombstones. */
  vectorIds(space: SpaceId): Promise<string[]>;
  /** Counts the records and vault entries of a space, with every row that links them. */
  count(space: SpaceId): Promise<{ records: number; values: number; links: number }>;
  /** Removes all that `count` counts, leaving tombstones. */
  purge(space: SpaceId, recheckAt: Instant): Promise<void>;
  /** Removes the records of a team that an erased space owns, with their links, leaving tombstones. */
  purgeOwned(team: SpaceId, owner: SpaceId, recheckAt: Instant): Promise<void>;
  /** Stores the receipt and removes the space, so that the user can start anew. Does nothing the second time. */
  complete(id: string, at: Instant, receipt: Sealed, audit: AuditEvent): Promise<void>;
}

export interface Hold extends User {
  id: string;
  placedAt: Instant;
  /** The caller's reference, under the tenant's key. */
  request: Sealed;
}

/** Legal holds. They are on a user, so they also cover a space that the user gets later. */
export interface HoldTable {
  /** False, with nothing placed, when the user has no space, or only one that is committed to erasure. A hold is placed once, whatever became of it. */
  place(hold: Hold, recorded: Recorded, options: { evenWithoutKey: boolean }): Promise<boolean>;
  /** Returns the space that this was the last hold on, if any. */
  lift(tenant: string, id: string, recorded: Recorded): Promise<SpaceId | null>;
  /** Those that stand, oldest first. */
  list(tenant: string, filter: { id?: string; lookup?: Blind | undefined }): Promise<Hold[]>;
}

/** Users and sessions that may not be written to. */
export interface SuppressionTable {
  /** Suppresses a user, or lifts the suppression. A new event is given the user's next `order`, and is queued for the journal. */
  suppress(event: JournalEvent & { kind: 'suppression' }): Promise<void>;
  closeSession(
    space: Pick<Space, 'id' | 'tenant'>,
    session: Blind,
    until: Instant,
    journal?: JournalEvent,
  ): Promise<void>;
  closedAmong(tenant: string, lookups: readonly Blind[], now: Instant): Promise<Blind[]>;
  removeExpired(now: Instant): Promise<void>;
}
