import type { Grant, Team, User } from '../../domain/access.js';
import type { AuditAction } from '../../domain/audit-actions.js';
import type { AuditEntry, AuditEvent, ChainHead } from '../../domain/audit.js';
import type { Blind, Sealed, SpaceId } from '../../domain/brands.js';
import type {
  FactRecord,
  IndexName,
  LedgerRecord,
  Reader,
  RecordFilter,
  RecordStatus,
  Stored,
} from '../../domain/records.js';
import type { Instant } from '../../domain/time.js';
import type { DurableStore } from '../store.js';

/** The source of truth. The graph, the vectors and the cache can all be rebuilt from it. */
export interface Ledger extends DurableStore {
  /**
   * Applies a change, whole or not at all, and durably. Answers false, having changed nothing, when the space
   * is fenced or no longer at `space.version`, or when the change's idempotency key is taken. The same goes for a
   * record that another space owns, if it is put while that space is fenced, or purged while it is held.
   */
  commit(space: Pick<Space, 'id' | 'version'>, change: Change): Promise<boolean>;
  /** Clears deleted bytes out of the store's files where it can. False while something is in the way. */
  scrub(): Promise<boolean>;

  readonly spaces: SpaceTable;
  readonly records: RecordTable;
  readonly sessions: SessionTable;
  readonly values: ValueTable;
  readonly outbox: Outbox;
  readonly tombstones: TombstoneTable;
  readonly erasures: ErasureTable;
  readonly holds: HoldTable;
  readonly bars: BarTable;
  readonly requests: RequestTable;
  readonly audit: AuditTable;
  readonly apiKeys: ApiKeyTable;
  readonly leases: LeaseTable;
  readonly state: StateTable;
}

export interface Change {
  /** New records, and new states of existing ones. Each takes the space's next version. */
  put?: readonly LedgerRecord[];
  /** Removes records and their outbox jobs. Each leaves a tombstone that falls due at `recheckAt`. */
  purge?: { records: readonly LedgerRecord[]; recheckAt: Instant };
  addValues?: readonly VaultEntry[];
  /** Sets how long entries are kept when no record uses them. */
  holdValues?: { ids: readonly string[]; until: Instant | null };
  /** Empties entries. Their tokens stay taken. */
  dropValues?: readonly string[];
  /** Outbox jobs, leased to the writer, who applies them before replying. */
  index?: Lease;
  /** Outbox jobs for the background, which nobody waits for. */
  queue?: readonly Job[];
  request?: RememberedRequest | undefined;
  /** The session that the change comes from. An erasure closes it, whether or not any record of it is left. */
  session?: Blind | null;
  /** Ends that session, or with null opens it again. */
  sessionEndedAt?: Instant | null;
  /** How many episodes it adds to those that wait for consolidation, and when. With null, none wait any more. */
  episodes?: { count: number; at: Instant } | null;
  audit?: readonly AuditEvent[];
}

/** The version that a space has once a change is committed. */
export function versionAfter({ version }: Pick<Space, 'version'>, { put = [] }: Change): number {
  return version + put.length + 1;
}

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
  /** Adds a space, unless the user has one or is barred. */
  create(id: SpaceId, of: User | Team): Promise<boolean>;
  /** The names of the tenant's teams that have a space. */
  teams(tenant: string): Promise<string[]>;
  /** The teams that hold records which this user's space owns. */
  teamsOf(owner: SpaceId): Promise<Space[]>;
  /** Open spaces in which at least `count` episodes wait, or any have waited `since` then. */
  unconsolidated(tenant: string, due: { count: number; since: Instant }, limit: number): Promise<SpaceId[]>;
  /** Commits a fenced space to the loss of its key, after which no hold can keep it. False if a hold does, or it is not fenced. */
  doom(id: SpaceId, options: { despiteHolds: boolean }): Promise<boolean>;
  each(tenant: string): AsyncIterable<Space>;
  /** Also of a space that has been erased. */
  tenantOf(id: SpaceId): Promise<string>;
  anyIn(tenant: string): Promise<boolean>;
}

export interface RecordQuery extends RecordFilter {
  kinds: readonly LedgerRecord['kind'][];
  /** Leaves out what is deleted, or expired by then. */
  liveAt: Instant;
  /** Leaves out what is private to another agent. */
  agent?: Blind;
  owners?: readonly SpaceId[] | undefined;
  statuses?: readonly RecordStatus[];
  /** Leaves out each memory that a live one stands for. */
  unmerged?: boolean;
  session?: Blind | undefined;
  /** Only facts that held at that time. */
  validAt?: Instant | undefined;
  newestFirst?: boolean;
  /** The `seq` of the last record of the page before. */
  cursor?: number | undefined;
  /** In order of `at`, and not of writing. `cursorAt` is that of the last record of the page before. */
  byTime?: { cursorAt: Instant | undefined };
  limit: number;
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

export interface RecordRef {
  space: SpaceId;
  id: string;
}

/** Work that waits, and since when the oldest of it has. */
export interface Backlog {
  count: number;
  since: Instant | null;
}

/** Except for `list`, these return records in any state. */
export interface RecordTable {
  get(space: SpaceId, ids: readonly string[]): Promise<Stored[]>;
  list(space: SpaceId, query: RecordQuery): Promise<Stored[]>;
  bySourceKey(space: SpaceId, keys: readonly Blind[]): Promise<Stored[]>;
  /** Every fact with this subject. */
  about(space: SpaceId, subject: Blind): Promise<Stored<FactRecord>[]>;
  derivedFrom(space: SpaceId, sourceIds: readonly string[]): Promise<Stored[]>;
  /** The records that use any of these vault entries. */
  using(space: SpaceId, valueIds: readonly string[]): Promise<Stored[]>;
  /** In order of version. */
  changedSince(space: SpaceId, version: number, limit: number): Promise<Stored[]>;
  /** All of a space's records, or those of one owner, in the order of their writing. */
  pages(space: SpaceId, size: number, owner?: SpaceId): AsyncIterable<Stored[]>;
  /** How many records are due, and since when the oldest is. */
  backlog(now: Instant): Promise<Backlog>;
  /** What is deleted or expired and not yet purged, longest overdue first, outside fenced and held spaces. */
  due(now: Instant, limit: number, except: readonly SpaceId[]): Promise<RecordRef[]>;
}

export interface VaultEntry {
  id: string;
  token: Sealed;
  /** Null when the token is taken and stands for nothing. */
  value: Sealed | null;
}

export interface ValueUse {
  id: string;
  heldUntil: Instant | null;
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

/** What the outbox feeds: the indexes, and the LLM that reads messages for further facts. */
export type Target = IndexName | 'llm';

/** The duty to bring one target up to date with one record. */
export interface Job {
  id: string;
  space: SpaceId;
  record: string;
  index: Target;
}

export interface Lease {
  jobs: readonly Job[];
  leaseUntil: Instant;
}

export interface Outbox {
  /** Leases jobs that nobody holds, outside fenced spaces. */
  claim(index: Target, now: Instant, leaseUntil: Instant, limit: number): Promise<Job[]>;
  /** Extends a lease. False if any of the jobs is no longer held until `heldUntil`, or its space is fenced. */
  renew(ids: readonly string[], heldUntil: Instant, leaseUntil: Instant): Promise<boolean>;
  complete(ids: readonly string[]): Promise<void>;
  /** Gives jobs back, to be claimed again from `retryAt`, unless another has taken them over. */
  release(ids: readonly string[], heldUntil: Instant, retryAt: Instant): Promise<void>;
  /** The indexes that lack something which a writer may have been told is stored: in one space, or in any open one. */
  behind(space: SpaceId | null, now: Instant): Promise<IndexName[]>;
  /** The indexes that have yet to take any of these records. */
  waiting(space: SpaceId, records: readonly string[]): Promise<IndexName[]>;
  /** The records of a space that someone may be writing to an index right now. */
  leased(space: SpaceId, now: Instant): Promise<string[]>;
  /** The jobs that someone may be carrying out right now. */
  held(index: IndexName, now: Instant): Promise<string[]>;
  /** Outside fenced spaces. */
  size(index: IndexName): Promise<number>;
  /** The jobs that are left to the background, outside fenced spaces, and when the oldest of their records was written. */
  backlog(target: Target, now: Instant): Promise<Backlog>;
  /** Replaces an index's jobs with one for each record that belongs in it, outside fenced spaces. */
  refill(index: IndexName): Promise<void>;
}

/** What is left of a purged record: enough to update a cache, and to purge the indexes once more. */
export interface Tombstone extends RecordRef {
  vectorIds: string[];
}

export interface TombstoneTable {
  since(space: SpaceId, version: number): Promise<string[]>;
  due(now: Instant, limit: number, except: readonly SpaceId[]): Promise<Tombstone[]>;
  remove(space: SpaceId, ids: readonly string[]): Promise<void>;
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
   * Records an erasure, fences its space and bars the space's sessions, in one commit. Returns the erasure
   * that stands: an earlier one, if it has this id or the space is already being erased. For a tenant it
   * does the same for each space, and gives each an erasure of its own.
   */
  begin(
    erasure: Pick<Erasure, 'id' | 'tenant' | 'scope' | 'space' | 'requestedAt' | 'request'>,
    also: { barSessionsUntil: Instant; request?: RememberedRequest | undefined; audit: AuditEvent },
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
  /** Removes the records of a team that a doomed space owns, with their links, leaving tombstones. */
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
  /** False, with nothing placed, when the user has no space that is not doomed. A hold is placed once, whatever became of it. */
  place(hold: Hold, audit: AuditEvent, options: { evenWithoutKey: boolean }): Promise<boolean>;
  /** Returns the space that this was the last hold on, if any. */
  lift(tenant: string, id: string, audit: AuditEvent): Promise<SpaceId | null>;
  /** Those that stand, oldest first. */
  list(tenant: string, filter: { id?: string; lookup?: Blind | undefined }): Promise<Hold[]>;
}

/** Users and sessions that may not be written to. */
export interface BarTable {
  /** Bars a user, or lifts the bar. Of two such orders the one with the higher journal `seq` stands, whichever comes last. */
  suppress(user: User, order: { lifted: boolean; seq: number }): Promise<void>;
  closeSession(space: Pick<Space, 'id' | 'tenant'>, session: Blind, until: Instant): Promise<void>;
  among(tenant: string, lookups: readonly Blind[], now: Instant): Promise<Blind[]>;
  removeExpired(now: Instant): Promise<void>;
}

/** An idempotency key with the ids that its request wrote. */
export interface RememberedRequest {
  key: Blind;
  /** Null once the space that it wrote to is erased. */
  fingerprint: Blind | null;
  ids: string[];
  at: Instant;
  expiresAt: Instant;
}

export interface RequestTable {
  find(key: Blind, now: Instant): Promise<RememberedRequest | null>;
  removeExpired(now: Instant): Promise<void>;
}

export interface AuditQuery {
  space?: string | undefined;
  agent?: string | undefined;
  action?: AuditAction | undefined;
  traceId?: string | undefined;
  after?: Instant | undefined;
  before?: Instant | undefined;
  newestFirst?: boolean;
  cursor?: number | undefined;
  limit: number;
}

export interface Chain {
  tenant: string;
  head: ChainHead;
  /** The last entry that has a checkpoint. */
  signedTo: number;
  /** The signed head of the entries that have aged out. */
  start: string | null;
  oldestAt: Instant | null;
}

export interface Checkpoint {
  seq: number;
  jws: string;
}

export interface AuditTable {
  append(events: readonly AuditEvent[]): Promise<void>;
  list(tenant: string, query: AuditQuery): Promise<AuditEntry[]>;
  /** Every tenant's, or one's. */
  chains(tenant?: string): Promise<Chain[]>;
  addCheckpoint(tenant: string, checkpoint: Checkpoint): Promise<void>;
  /** In order. */
  checkpoints(tenant: string, after: number, limit: number): Promise<Checkpoint[]>;
  /** Removes the entries and checkpoints up to a signed start. */
  startAfter(tenant: string, start: Checkpoint): Promise<void>;
}

export interface ApiKey extends Grant {
  id: string;
  /** SHA-256 of the key, in hex. */
  hash: string;
  createdAt: Instant;
}

export interface ApiKeyTable {
  add(key: ApiKey, audit: AuditEvent): Promise<void>;
  byHash(hash: string): Promise<ApiKey | null>;
  get(id: string): Promise<ApiKey | null>;
  list(tenant: string): Promise<ApiKey[]>;
  remove(id: string, audit: AuditEvent): Promise<void>;
}

/** Named pieces of work that one process at a time should do. A lease saves effort: nothing is wrong if two overlap. */
export interface LeaseTable {
  /** Takes a lease that is free, has run out, or is the holder's own. */
  take(name: string, holder: string, now: Instant, until: Instant): Promise<boolean>;
  release(name: string, holder: string): Promise<void>;
  removeExpired(now: Instant): Promise<void>;
}

/** Small facts about the installation, such as which embedder filled the vector store. */
export interface StateTable {
  get(name: string): Promise<string | null>;
  set(name: string, value: string | null): Promise<void>;
  /** Sets a value unless there is one, and returns the value that stands. */
  claim(name: string, value: string): Promise<string>;
}
