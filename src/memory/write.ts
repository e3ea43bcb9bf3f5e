import { eventOf } from '../audit/events.js';
import { forgottenSince, type Idempotency } from '../auth/idempotency.js';
import type { Caller, User } from '../domain/access.js';
import type { AuditAction } from '../domain/audit.js';
import type { Blind } from '../domain/brands.js';
import { MemveilError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import { INDEXES, isLive, type IndexName, type LedgerRecord } from '../domain/records.js';
import type { Instant } from '../domain/time.js';
import { leaseFor } from '../stores/ledger/jobs.js';
import type { Job, Lease } from '../stores/ledger/port.js';
import type { OpenSpace } from '../vault/spaces.js';
import { applyLease, isInUse } from './indexing.js';
import type { MemoryParts } from './parts.js';
import type { View } from './present.js';
import type { StorageMasking } from './storage-masking.js';

/** What a request would write, worked out from the space as it stands. */
export interface Draft {
  masking: StorageMasking;
  /** Vault entries to keep for a while, though no record may use them. */
  held?: string[];
  queue?: Job[];
  /** New records and changed ones. */
  put: LedgerRecord[];
  /** The records that the reply shows, whether they are new or were there before. */
  shown: LedgerRecord[];
}

export interface Write {
  user: User;
  session: Blind | null;
  action: AuditAction;
  idempotency: Idempotency;
  draft: (space: OpenSpace, now: Instant) => Promise<Draft>;
}

export interface Written {
  view: View;
  shown: LedgerRecord[];
  pending: IndexName[];
}

/** One commit for the records, their vault values, the outbox and the audit entry; then the indexes. */
export async function write(
  parts: MemoryParts,
  caller: Caller,
  { user, session, action, idempotency, draft }: Write,
): Promise<Written> {
  // Asked before a space is made, so that repeating a request does not bring an erased user back even as an empty one.
  await idempotency.earlierIds();

  type Outcome = Omit<Written, 'pending'> & { space: OpenSpace; lease: Lease | null };
  const { space, lease, ...written } = await parts.spaces.write<Outcome>(user, session, async (open) => {
    const now = parts.clock();
    const view = { ...open, reveal: false, now };
    const earlierIds = await idempotency.earlierIds();
    if (earlierIds) {
      return {
        change: null,
        result: { space: open, view, shown: await stillThere(parts, open, earlierIds), lease: null },
      };
    }

    const { masking, held = [], queue = [], put, shown } = await draft(open, now);
    const result = { space: open, view: { ...view, values: masking.values }, shown };
    const request = idempotency.remember(shown.map(({ id }) => id));
    if (put.length + held.length === 0 && !request)
      return { change: null, result: { ...result, lease: null } };

    const live = put.filter((record) => isLive(record, now));
    const index = leaseFor(open.id, live, now);
    const linked = live.flatMap(({ valueIds }) => valueIds);
    if (linked.length > LIMITS.valueUsesPerCall) {
      throw new MemveilError(
        'invalid_request',
        `The records of one call may use personal values at most ${LIMITS.valueUsesPerCall} times. Send less at once.`,
      );
    }
    const values = masking.change({ linked, held });
    const audit = [
      eventOf(
        caller,
        action,
        open.id,
        live.map(({ id }) => id),
        now,
      ),
    ];
    return {
      change: { put, ...values, index, queue, request, session, audit },
      result: { ...result, lease: index },
    };
  });

  return { ...written, pending: await pendingAfter(parts, space, lease, written.shown) };
}

async function stillThere(
  { stores, clock }: MemoryParts,
  space: OpenSpace,
  ids: readonly string[],
): Promise<LedgerRecord[]> {
  const records = new Map(
    (await stores.ledger.records.get(space.id, ids)).map((record) => [record.id, record]),
  );
  return ids.map((id) => {
    const record = records.get(id);
    if (!record || !isLive(record, clock())) throw forgottenSince();
    return record;
  });
}

/** A record that was there before may itself still be on its way to an index, and the reply must say so. */
async function pendingAfter(
  parts: MemoryParts,
  space: OpenSpace,
  lease: Lease | null,
  shown: readonly LedgerRecord[],
): Promise<IndexName[]> {
  const pending = lease ? await applyLease(parts, lease) : [];
  const ours = new Set(lease?.jobs.map(({ record }) => record));
  const others = shown.map(({ id }) => id).filter((id) => !ours.has(id));
  const waiting = await parts.stores.ledger.outbox.waiting(space.id, others);
  return INDEXES.filter(
    (index) => isInUse(parts, index) && (pending.includes(index) || waiting.includes(index)),
  );
}
