import type { AuditEvent } from '../../../domain/audit.js';
import type { Sealed, SpaceId } from '../../../domain/brands.js';
import type { CaseKind, Tally, TenantPlan } from '../../../domain/cases.js';
import type { Instant } from '../../../platform/time.js';
import type { JournalEvent } from '../../keys/port.js';
import type { RememberedRequest } from './access.js';
import type { Webhook } from './outbox.js';

/** A privacy request that destroys no key. Erasures and merges are in the table of erasures. */
export interface Case {
  id: string;
  tenant: string;
  kind: Exclude<CaseKind, 'erasure' | 'merge'>;
  /** A dry run. It changes nothing, gets no receipt, and is not listed. */
  preview: boolean;
  /** Null for a case across a tenant, and for a user who was unknown. */
  space: SpaceId | null;
  requestedAt: Instant;
  completedAt: Instant | null;
  /** The caller's reference, sealed with the tenant's key. */
  request: Sealed;
  plan: TenantPlan | null;
  tally: Tally;
  /** The ids of the first records that were found. */
  ids: string[];
  receipt: Sealed | null;
}

/** What a case removes from one space. */
export interface Removal {
  space: SpaceId;
  /** The selected records, and selected sources that have aged out. */
  ids: string[];
  /** The records that must be gone in the end, including derived ones. */
  awaited: string[];
  vectorIds: string[];
  /** Vault entries to remove, however recently they were used. */
  valueIds: string[];
}

/** A case's work on one user or one team. A user's part also covers teams' records about the user. */
export interface CasePart {
  space: SpaceId;
  /** For a deletion by value across a tenant: the space's spellings of the value. */
  valueIds: string[];
  /** Null until the records have been selected. */
  targets: Removal[] | null;
  /** The targets are hidden from agents, and only their purge remains. */
  hidden: boolean;
}

export interface NewCase {
  case: Case;
  /** `all` stands for a part in each space of the tenant. */
  parts: readonly CasePart[] | 'all';
}

export type CaseCursor = Pick<Case, 'id' | 'requestedAt'>;

export interface CaseTable {
  /** Does nothing if the id exists. A case across a tenant begins entirely before or after any merge. */
  begin(
    opened: NewCase,
    also: {
      audit: readonly AuditEvent[];
      journal?: JournalEvent | undefined;
      request?: RememberedRequest | undefined;
    },
  ): Promise<void>;
  get(id: string): Promise<Case | null>;
  /** Lists a tenant's cases and requested erasures together, newest first. Previews are left out. */
  list(
    tenant: string,
    query: { after: CaseCursor | undefined; open: boolean; limit: number },
  ): Promise<(CaseCursor & Pick<Case, 'space' | 'completedAt' | 'request'> & { kind: CaseKind })[]>;
  /** The incomplete cases of all tenants, in order of id. */
  open(afterId: string, limit: number): Promise<Case[]>;
  /** The next part, in order of space, that does not wait for a hold or a restriction. */
  nextPart(id: string, afterSpace: string): Promise<CasePart | null>;
  part(id: string, space: SpaceId): Promise<CasePart | null>;
  /** The cases, apart from previews, that have yet to hide their targets in this space. */
  unhiddenIn(space: SpaceId): Promise<Case[]>;
  /** Removes a part in which nothing was found, unless another worker has found targets in it. */
  dropEmptyPart(id: string, space: SpaceId): Promise<void>;
  /** Records a part's targets and adds their counts to the case, unless the part already has targets. */
  noteTargets(
    id: string,
    space: SpaceId,
    found: { targets: Removal[]; tally: Tally; ids: string[] },
  ): Promise<void>;
  markHidden(id: string, space: SpaceId): Promise<void>;
  /** Sets a part aside for as long as the space `blocker` is in this state. */
  waitFor(id: string, space: SpaceId, blocker: SpaceId, state: 'held' | 'restricted'): Promise<void>;
  /** Removes a part. Only the first call adds `tally` to the case. */
  finishPart(id: string, space: SpaceId, tally: Tally): Promise<void>;
  /** `pending` while any part can be worked on. `held` if only waiting parts remain. Null once none is left. */
  waitingFor(id: string): Promise<'pending' | 'held' | null>;
  /** The held or restricted users whom the case waits for. */
  blockers(id: string, limit: number): Promise<SpaceId[]>;
  /** Does nothing the second time. */
  complete(
    id: string,
    end: {
      at: Instant;
      receipt: Sealed | null;
      audit: readonly AuditEvent[];
      webhooks: readonly Webhook[];
      journal?: JournalEvent | undefined;
    },
  ): Promise<void>;
  /** Removes the previews that are old enough. */
  removeExpired(now: Instant): Promise<void>;
  /** How many of a tenant's records expired and were purged, by month. */
  expiries(tenant: string): Promise<Map<string, number>>;
}
