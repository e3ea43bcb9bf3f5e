import type { User } from '../../../domain/access.js';
import type { AuditEvent } from '../../../domain/audit.js';
import type { Blind, Sealed, SpaceId } from '../../../domain/brands.js';
import type { Instant } from '../../../platform/time.js';
import type { JournalEvent } from '../../keys/port.js';
import type { RememberedRequest } from './access.js';
import type { Recorded } from './audit.js';
import type { Webhook } from './outbox.js';
import type { Backlog } from './records.js';
import type { Space } from './spaces.js';

/** Journal entries that were committed with their change, and have not reached the key store yet. */
export interface UnjournaledTable {
  oldest(limit: number): Promise<{ id: string; event: JournalEvent }[]>;
  remove(ids: readonly string[]): Promise<void>;
}

export interface Erasure {
  id: string;
  tenant: string;
  /** A team is erased only as a part of its tenant. */
  scope: 'user' | 'team' | 'tenant';
  /** The id of the tenant's erasure that this erasure is part of. */
  parent: string | null;
  /** Null for a tenant, for a user who was unknown, and for an erasure that follows another. */
  space: SpaceId | null;
  /** The space that was already being erased. This erasure waits for that one, and then gets its own receipt. */
  follows: SpaceId | null;
  requestedAt: Instant;
  completedAt: Instant | null;
  /** The caller's reference, sealed with the tenant's key. */
  request: Sealed;
  /** The first count from each store, kept so that a resumed erasure reports the same numbers. */
  found: Record<string, number>;
  receipt: Sealed | null;
}

export type NewErasure = Pick<Erasure, 'id' | 'tenant' | 'scope' | 'space' | 'requestedAt' | 'request'>;

/** What is committed together with a new erasure. */
export interface WithErasure extends Recorded {
  closeSessionsUntil: Instant;
  request?: RememberedRequest | undefined;
}

export interface ErasureTable {
  /**
   * Records an erasure, fences its space and closes the space's sessions, in one commit. If the id exists, returns
   * that erasure. If the space is already being erased, the new erasure follows the earlier one. For a tenant,
   * fences each space, and gives each space its own erasure.
   */
  begin(erasure: NewErasure, also: WithErasure): Promise<Erasure>;
  get(id: string): Promise<Erasure | null>;
  ofSpace(space: SpaceId): Promise<Erasure | null>;
  /** The incomplete erasures that follow this space's erasure. */
  following(space: SpaceId): Promise<Erasure[]>;
  /** Lists requested erasures, without their parts. Open erasures come oldest first, completed ones newest first. */
  list(
    tenant: string,
    query: { open: boolean; after: Pick<Erasure, 'id' | 'requestedAt'> | null; limit: number },
  ): Promise<Erasure[]>;
  /** Lists incomplete erasures whose space is not held. This and `partsOf` are ordered by id. */
  open(scope: Erasure['scope'], afterId: string, limit: number): Promise<Erasure[]>;
  partsOf(parent: string, afterId: string, limit: number): Promise<Erasure[]>;
  /** `pending` while any covered user is being erased. `held` if only held users remain. Null once all are erased. */
  waitingFor(erasure: Erasure): Promise<'pending' | 'held' | null>;
  /**
   * Counts incomplete erasures. A tenant's erasure counts in addition to its parts, and counts as held while any
   * erasure in the tenant is held.
   */
  backlog(): Promise<Record<'pending' | 'held', Backlog>>;
  /** Records a store's count unless it already has one. Returns all recorded counts. */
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
  complete(
    id: string,
    at: Instant,
    receipt: Sealed,
    audit: AuditEvent,
    webhooks?: readonly Webhook[],
  ): Promise<void>;
}

export interface Hold extends User {
  id: string;
  placedAt: Instant;
  /** The caller's reference, sealed with the tenant's key. */
  request: Sealed;
}

/** Legal holds. A hold is on a user, so it also covers a space that the user gets later. */
export interface HoldTable {
  /**
   * Returns false and places nothing if the user has no space, or the space is committed to erasure.
   * `evenWithoutKey` places the hold anyway. Placing an existing id does nothing, even if that hold was lifted.
   */
  place(hold: Hold, recorded: Recorded, options: { evenWithoutKey: boolean }): Promise<boolean>;
  /** Lifts a hold. Returns the user's space if no other hold remains on it. */
  lift(tenant: string, id: string, recorded: Recorded): Promise<SpaceId | null>;
  /** The active holds, oldest first. */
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
  /** The suppressed users of a tenant in order of `lookup`, each with the erasure that asked for it, if known. */
  list(tenant: string, after: string, limit: number): Promise<{ lookup: Blind; erasure: string | null }[]>;
  /** The suppressed user with this `lookup`, which comes from a caller. */
  find(tenant: string, lookup: string): Promise<User | null>;
  closedAmong(tenant: string, lookups: readonly Blind[], now: Instant): Promise<Blind[]>;
  removeExpired(now: Instant): Promise<void>;
}
