import { forgottenSince, type Idempotency } from '../auth/idempotency.js';
import type { Caller, Place } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import { eventOf } from '../domain/audit.js';
import type { Blind } from '../domain/brands.js';
import { LIMITS } from '../domain/limits.js';
import {
  INDEXES,
  isLive,
  isVisible,
  type IndexName,
  type LedgerRecord,
  type Stored,
} from '../domain/records.js';
import { applyLease, isInUse } from '../indexing/outbox.js';
import { MemveilError } from '../platform/errors.js';
import { distinct, idsOf } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import { isIndexed, leaseFor } from '../stores/ledger/jobs.js';
import { versionAfter, type Change, type Lease } from '../stores/ledger/port.js';
import { writerOf } from '../vault/labels.js';
import type { Access } from '../vault/space-records.js';
import { aboutUser, type OpenSpace, type Plan } from '../vault/spaces.js';
import { notFound, type RecordTarget } from './read.js';
import { sentBy, type StorageMasking } from './storage-masking.js';
import type { View } from './view.js';

/** What a request would write, given the current state of the space. */
export interface Draft {
  masking?: StorageMasking;
  /** Vault entries to keep for a while, even if no record uses them. */
  kept?: string[];
  /** New records and changed ones. */
  put: LedgerRecord[];
  /** The records that the reply shows, whether they are new or were there before. */
  shown: LedgerRecord[];
  /** Further audit entries, which follow the write's own entry. */
  events?: readonly { action: AuditAction; ids: string[] }[];
  also?: Pick<Change, 'queue' | 'sessionEndedAt' | 'episodes' | 'webhooks' | 'journal' | 'case' | 'moveJobs'>;
  /** Vault entries that lose the time for which they were kept, because the last record that used them is deleted. */
  released?: string[];
}

interface Write<D extends Draft = Draft> {
  place: Place;
  session: Blind | null;
  action: AuditAction;
  idempotency?: Idempotency;
  /** Runs again if a concurrent write commits first, so it must return its findings in the draft. */
  draft: (space: OpenSpace, now: Instant) => Promise<D>;
}

interface Amendment<R extends LedgerRecord, D extends Draft>
  extends RecordTarget<R>, Omit<Write, 'session' | 'draft'> {
  /** In a team, `space.owner` is the record's owner. */
  draft: (space: OpenSpace, record: Stored<R>, now: Instant) => Promise<D>;
  access?: Access | undefined;
}

export interface Written<D extends Draft = Draft> {
  /** The space as the write left it. */
  view: View;
  shown: LedgerRecord[];
  pending: IndexName[];
  /** The draft that was committed. Null when the request repeats an idempotency key. */
  draft: D | null;
}

type Committed<D extends Draft> = Omit<Written<D>, 'pending'> & { lease: Lease | null };

/** Commits records, vault values, outbox jobs and audit entries together. Then updates the indexes. */
export async function write<D extends Draft>(
  services: Services,
  caller: Caller,
  order: Write<D>,
): Promise<Written<D>> {
  // The plan is chosen before the space is created, so that a repeated request does not recreate an erased user's.
  const committed = await services.spaces.writeAsChosen(order.place, order.session, () =>
    choosePlan(services, caller, order),
  );
  return applyToIndexes(services, committed);
}

/** A write that changes one existing record, which the caller must be able to see. */
export async function amend<R extends LedgerRecord, D extends Draft = Draft>(
  services: Services,
  caller: Caller,
  order: Amendment<R, D>,
): Promise<Written<D>> {
  const asWrite: Write<D> = {
    ...order,
    session: null,
    async draft(space, now) {
      const [record] = await space.records.get([order.id]);
      if (!record || !isVisible(record, writerOf(space, caller, now), order.statuses) || !order.is(record))
        throw notFound(order.what);
      return order.draft(aboutUser(space, space.records.ownerOf(record)), record, now);
    },
  };
  const plan: Plan<Committed<D>> = async (space) => (await choosePlan(services, caller, asWrite))(space);
  const committed = await services.spaces.changeAt(order.place, plan, order.access);
  if (!committed) throw notFound(order.what);
  return applyToIndexes(services, committed);
}

async function choosePlan<D extends Draft>(
  services: Services,
  caller: Caller,
  order: Write<D>,
): Promise<Plan<Committed<D>>> {
  const earlierIds = await order.idempotency?.earlierIds();
  return earlierIds ? repeatOf(services, earlierIds) : planOf(services, caller, order);
}

function planOf<D extends Draft>(
  services: Services,
  caller: Caller,
  { session, action, idempotency, draft: makeDraft }: Write<D>,
): Plan<Committed<D>> {
  return async (space) => {
    const now = services.clock();
    const view = { ...space, reveal: false, now };
    const draft = await makeDraft(space, now);
    const { masking, kept = [], released, put, shown, events = [], also } = draft;
    const values = masking?.values ?? space.values;
    const request = idempotency?.remember(idsOf(shown));
    if (put.length + kept.length === 0 && !request && !also)
      return { change: null, result: { view: { ...view, values }, shown, draft, lease: null } };

    const live = put.filter((record) => isLive(record, now));
    const lease = leaseFor(space.id, live, now);
    const linked = live.flatMap(({ valueIds }) => valueIds);
    if (linked.length > LIMITS.valueUsesPerCall) {
      throw new MemveilError(
        'invalid_request',
        `The records of one call may use personal values at most ${LIMITS.valueUsesPerCall} times. Split the call into smaller calls.`,
      );
    }
    // A team's write about a user is recorded in that user's audit trail too.
    const trails = distinct([space.id, ...put.map(({ owner }) => owner)]);
    const audit = [
      ...trails.map((trail) => eventOf(caller, action, trail, idsOf(put), now)),
      ...events.map((event) => eventOf(caller, event.action, space.id, event.ids, now)),
    ];
    const change = {
      ...also,
      ...(await masking?.change({ linked, kept })),
      ...(released && { keepValues: { ids: released, until: null } }),
      put,
      index: lease,
      request,
      session,
      sent: sentBy(caller, space, { masking, session, now }),
      audit,
    };
    return {
      change,
      result: { view: { ...view, values, version: versionAfter(space, change) }, shown, draft, lease },
    };
  };
}

/** Changes nothing, and shows what the same request wrote before. */
function repeatOf({ clock }: Services, ids: readonly string[]): Plan<Committed<never>> {
  return async (space) => {
    const view = { ...space, reveal: false, now: clock() };
    const found = new Map((await space.records.get(ids)).map((record) => [record.id, record]));
    const shown = ids.map((id) => {
      const record = found.get(id);
      if (!record || !isLive(record, view.now)) throw forgottenSince();
      return record;
    });
    return { change: null, result: { view, shown, draft: null, lease: null } };
  };
}

/** `pending` also covers the earlier records that the reply shows, which may not be indexed yet. */
async function applyToIndexes<D extends Draft>(
  services: Services,
  { view, shown, draft, lease }: Committed<D>,
): Promise<Written<D>> {
  // Each record took the next version, and the commit itself the last.
  const records = (draft?.put ?? []).map((record, i, { length }) => ({
    ...record,
    version: view.version - length + i,
  }));
  const failed = lease ? await applyLease(services, lease, { space: view, records }) : [];
  const ours = new Set(lease?.jobs.map(({ record }) => record));
  const others = shown.filter((record) => isIndexed(record) && !ours.has(record.id));
  const waiting = await services.stores.ledger.outbox.waiting(view.id, idsOf(others));
  const pending = INDEXES.filter(
    (index) => isInUse(services, index) && (failed.includes(index) || waiting.includes(index)),
  );
  return { view, shown, draft, pending };
}
