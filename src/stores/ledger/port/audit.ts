import type { AuditAction } from '../../../domain/audit-actions.js';
import type { AuditEntry, AuditEvent, ChainHead } from '../../../domain/audit.js';
import type { Instant } from '../../../platform/time.js';
import type { JournalEvent } from '../../keys/port.js';

export interface AuditQuery {
  space?: string | undefined;
  agent?: string | undefined;
  action?: AuditAction | undefined;
  actions?: readonly AuditAction[] | undefined;
  /** Only entries that name this record. */
  record?: string | undefined;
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
  /** The `seq` of the last entry that has a checkpoint. */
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
  /** When a space last had an entry with one of these actions. */
  lastAt(space: string, actions: readonly AuditAction[]): Promise<Instant | null>;
  /** For each period, counts the calls that made an entry with this action that names any id. */
  count(
    tenant: string,
    action: AuditAction,
    periods: readonly { from: Instant; until: Instant }[],
  ): Promise<number[]>;
  /** The chain of one tenant, or of all tenants. */
  chains(tenant?: string): Promise<Chain[]>;
  addCheckpoint(tenant: string, checkpoint: Checkpoint): Promise<void>;
  /** The checkpoints whose `seq` is above `after`, in order. */
  checkpoints(tenant: string, after: number, limit: number): Promise<Checkpoint[]>;
  /** Removes the entries and checkpoints up to a signed start. */
  startAfter(tenant: string, start: Checkpoint): Promise<void>;
}

/** The audit event and journal entry to commit with a change. A replay of the journal passes no entry. */
export interface Recorded {
  audit: AuditEvent;
  journal?: JournalEvent | undefined;
}
