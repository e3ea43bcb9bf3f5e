import type { AuditEvent } from '../../domain/audit.js';
import type { Blind } from '../../domain/brands.js';
import type { LedgerRecord } from '../../domain/records.js';
import type { Instant } from '../../platform/time.js';
import type { JournalEvent } from '../keys/port.js';
import type { DurableStore } from '../store.js';
import type { ApiKeyTable, RememberedRequest, RequestTable } from './port/access.js';
import type { AuditTable } from './port/audit.js';
import type { CaseTable, NewCase } from './port/cases.js';
import type {
  ErasureTable,
  HoldTable,
  NewErasure,
  SuppressionTable,
  UnjournaledTable,
  WithErasure,
} from './port/forgetting.js';
import type { LeaseTable, StateTable } from './port/installation.js';
import type { Job, Lease, Outbox, Webhook, WebhookOutbox } from './port/outbox.js';
import type { RecordTable, TombstoneTable } from './port/records.js';
import type { SegmentTable } from './port/segments.js';
import type { SessionTable, Space, SpaceTable } from './port/spaces.js';
import type { StatisticsTable } from './port/statistics.js';
import type { ValueTable, VaultEntry } from './port/values.js';

export type * from './port/access.js';
export type * from './port/audit.js';
export type * from './port/cases.js';
export type * from './port/forgetting.js';
export type * from './port/installation.js';
export type * from './port/outbox.js';
export type * from './port/records.js';
export type * from './port/segments.js';
export type * from './port/spaces.js';
export type * from './port/statistics.js';
export type * from './port/values.js';

/** The source of truth. The graph, the vectors and the cache can all be rebuilt from it. */
export interface Ledger extends DurableStore {
  /**
   * Applies a change atomically and durably. Returns false and changes nothing if the space is fenced, the space
   * is no longer at `space.version`, or the idempotency key is taken. For a record that another space owns, it
   * also returns false on a put while that space is fenced, and on a purge while that space is held.
   */
  commit(space: Pick<Space, 'id' | 'version'>, change: Change): Promise<boolean>;
  /**
   * Applies the changes and begins the erasure of `guest`, all in one commit. Returns false and changes nothing if
   * `commit` would for any change, if the guest has changed, if a team outside `changes` has records about the guest,
   * or if a deletion has yet to hide the guest's records.
   */
  merge(merge: Merge): Promise<boolean>;
  /** Clears deleted bytes out of the store's files where possible. Returns false while a reader blocks that. */
  scrub(): Promise<boolean>;

  readonly spaces: SpaceTable;
  readonly records: RecordTable;
  readonly segments: SegmentTable;
  readonly sessions: SessionTable;
  readonly values: ValueTable;
  readonly outbox: Outbox;
  readonly tombstones: TombstoneTable;
  readonly erasures: ErasureTable;
  readonly cases: CaseTable;
  readonly webhooks: WebhookOutbox;
  readonly holds: HoldTable;
  readonly suppressions: SuppressionTable;
  readonly unjournaled: UnjournaledTable;
  readonly requests: RequestTable;
  readonly audit: AuditTable;
  readonly statistics: StatisticsTable;
  readonly apiKeys: ApiKeyTable;
  readonly leases: LeaseTable;
  readonly state: StateTable;
}

export interface Change {
  /** New records, and new states of existing ones. Each takes the space's next version. */
  put?: readonly LedgerRecord[];
  /** Removes records and their outbox jobs. Each leaves a tombstone that falls due at `recheckAt`. */
  purge?: { records: readonly LedgerRecord[]; recheckAt: Instant };
  /** New vault entries. For an existing entry, only `token` is updated. */
  addValues?: readonly VaultEntry[];
  /** The change alters how stored records read, so the space's segments fall due. */
  rereads?: boolean;
  /** Sets how long vault entries are kept when no record uses them. */
  keepValues?: { ids: readonly string[]; until: Instant | null };
  /** Removes the values of vault entries. Their tokens are never reused. */
  dropValues?: readonly string[];
  /** Notes that `sender` has sent these values, and may have them restored until then. */
  sent?: { sender: Blind; ids: readonly string[]; until: Instant } | undefined;
  /** Gives one record's unfinished outbox jobs to another, whose purge then waits for them. */
  moveJobs?: { from: string; to: string };
  /** Outbox jobs, leased to the writer, who applies them before replying. */
  index?: Lease;
  /** Outbox jobs for the background, which nobody waits for. */
  queue?: readonly Job[];
  request?: RememberedRequest | undefined;
  /** The session that the change comes from. An erasure closes it, whether or not any record of it is left. */
  session?: Blind | null;
  /** Ends `session` at this time. Null reopens it. */
  sessionEndedAt?: Instant | null;
  /** Further sessions that the change brings into the space. */
  sessions?: readonly { session: Blind; endedAt?: Instant | undefined }[];
  /** Adds to the month's count of records that expired and were purged. */
  expired?: { tenant: string; count: number; at: Instant } | undefined;
  case?: NewCase | undefined;
  webhooks?: readonly Webhook[];
  /** Adds to the count of episodes that await consolidation. Null resets the count. */
  episodes?: { count: number; at: Instant } | null;
  audit?: readonly AuditEvent[];
  journal?: JournalEvent | undefined;
}

export interface Merge {
  guest: Pick<Space, 'id' | 'version'>;
  /** The teams come first, and the user last. */
  changes: readonly { space: Pick<Space, 'id' | 'version'>; change: Change }[];
  erasure: NewErasure;
  also: WithErasure;
}

/** The version that a space has once a change is committed. */
export function versionAfter({ version }: Pick<Space, 'version'>, { put = [] }: Change): number {
  return version + put.length + 1;
}
