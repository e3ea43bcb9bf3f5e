import type { Generated, Kysely } from 'kysely';
import type { AuditAction } from '../../../domain/audit-actions.js';
import type { Blind, Sealed, SpaceId } from '../../../domain/brands.js';
import type { LedgerRecord, RecordStatus } from '../../../domain/records.js';
import type { Retention } from '../../../domain/retention.js';
import type { Case, Erasure, RecallCount, Target } from '../port.js';

/** Flags are 0 or 1, and lists are JSON text, so that every dialect reads the same rows. */
export interface RecordRow {
  space: SpaceId;
  id: string;
  owner: SpaceId;
  seq: number;
  version: number;
  kind: LedgerRecord['kind'];
  status: RecordStatus;
  retention: Retention;
  at: number;
  created_at: number;
  expires_at: number | null;
  explicit_expiry: number;
  deleted_at: number | null;
  /** When the record is due for a purge: the earlier of expiry and deletion. */
  due_at: number | null;
  private: number;
  session: Blind | null;
  agent: Blind;
  labels: string;
  source_key: Blind | null;
  value_ids: string;
  vector_ids: string;
  sources: string;
  merged_into: string | null;
  subject: Blind | null;
  predicate: Blind | null;
  object: Blind | null;
  valid_from: number | null;
  valid_until: number | null;
  body: Sealed;
}

/** A space that is `committed` to erasure is fenced, and no hold can keep its key any more. */
export const FENCE = { open: 0, fenced: 1, committed: 2 } as const;

export interface LedgerSchema {
  spaces: {
    id: SpaceId;
    tenant: string;
    lookup: Blind;
    team: string | null;
    fenced: number;
    /**
     * Whether the user is under a hold. The flag is on this row so that one row lock decides every race with a
     * purge.
     */
    held: number;
    version: number;
    vault_version: number;
    /**
     * The episodes that await consolidation, and since when. Counted only if the policy consolidates
     * automatically.
     */
    episodes: number;
    episodes_since: number | null;
    user_id: Sealed | null;
    restricted_at: number | null;
    restriction_order: Generated<number>;
    /** The `vault_version` that the people index reflects, or -1. */
    indexed_version: Generated<number>;
    /** How often the space's segments have fallen due since they were last written. */
    segments_due: number;
  };
  records: RecordRow;
  segments: { space: SpaceId; after_seq: number; last_seq: number; body: Sealed };
  /** Links a record to each source and vault entry that it depends on, for reverse lookups. */
  links: { space: SpaceId; target: string; record: string };
  vault: {
    space: SpaceId;
    id: string;
    version: number;
    token: Sealed;
    value: Sealed | null;
    held_until: number | null;
  };
  outbox: {
    id: string;
    space: SpaceId;
    record: string;
    target: Target;
    /** When the lease ends, or when to try again. */
    free_at: number;
    leased: number;
    /** Set once the writer has stopped waiting for the job, and so may have replied already. */
    late: number;
  };
  tombstones: { space: SpaceId; id: string; version: number; vector_ids: string; due_at: number };
  erasures: {
    id: string;
    tenant: string;
    scope: Erasure['scope'];
    parent: string | null;
    space: SpaceId | null;
    follows: SpaceId | null;
    requested_at: number;
    completed_at: number | null;
    request: Sealed;
    found: string;
    receipt: Sealed | null;
  };
  cases: {
    id: string;
    tenant: string;
    kind: Case['kind'];
    preview: number;
    space: SpaceId | null;
    requested_at: number;
    completed_at: number | null;
    request: Sealed;
    plan: string | null;
    tally: string;
    ids: string;
    receipt: Sealed | null;
  };
  /** The spaces in which a case still has work. */
  case_parts: {
    case_id: string;
    space: SpaceId;
    value_ids: string;
    targets: string | null;
    hidden: number;
    waits_for: SpaceId | null;
    waits_while: 'held' | 'restricted' | null;
  };
  /** How many records expired and were purged in each month. */
  expiries: { tenant: string; month: string; count: number };
  recalls: RecallCount;
  sent_values: { space: SpaceId; sender: Blind; value: string; until: number };
  webhooks: { id: string; endpoint: string; body: string; attempts: number; due_at: number };
  /** Suppressed users and closed sessions. For a user, `until` is null while suppressed and 0 once that is lifted. */
  bars: { tenant: string; lookup: Blind; until: number | null; seq: number; erasure: string | null };
  /** The sessions that have written or masked in a space, for an erasure to close. */
  sessions: { space: SpaceId; session: Blind; ended_at: number | null };
  requests: {
    key: Blind;
    space: SpaceId | null;
    fingerprint: Blind | null;
    ids: string;
    at: number;
    expires_at: number;
  };
  audit: {
    tenant: string;
    seq: number;
    at: number;
    action: AuditAction;
    agent: string;
    credential: string;
    space: SpaceId | null;
    ids: string;
    trace_id: string;
    hash: string;
  };
  /** Each tenant's last entry, the last that has a checkpoint, and the signed start once entries have aged out. */
  chains: {
    tenant: string;
    seq: number;
    hash: string;
    signed_to: number;
    start: string | null;
    start_seq: number;
  };
  checkpoints: { tenant: string; seq: number; jws: string };
  /** A lifted hold keeps its row, so that a journal replay cannot place it again. */
  holds: {
    id: string;
    tenant: string;
    lookup: Blind;
    placed_at: number;
    lifted_at: number | null;
    request: Sealed;
  };
  api_keys: {
    id: string;
    hash: string;
    tenant: string;
    agent: string;
    scopes: string;
    teams: string;
    layers: string;
    lookup: Blind | null;
    root: number;
    created_at: number;
    expires_at: number | null;
    last_used_at: number | null;
  };
  unjournaled: { id: string; seq: number; event: string };
  leases: { name: string; holder: string; until: number };
  state: { name: string; value: string };
}

export type LedgerDb = Kysely<LedgerSchema>;
