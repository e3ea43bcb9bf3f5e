/** Deletions across a tenant. Each is planned once, journaled, and then worked through a space at a time. */
import { idempotencyOf } from '../../auth/idempotency.js';
import { requireUnbound } from '../../auth/permissions.js';
import { detailsOf } from '../../cases/details.js';
import { newCase, openCase } from '../../cases/new-case.js';
import { referenceWarnings } from '../../cases/personal-reference.js';
import type { Deletion, DeletionRequest, RetentionRequest } from '../../contract/compliance/deletions.js';
import type { Caller } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import type { TenantPlan } from '../../domain/cases.js';
import { fromIso, SECOND } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { flushJournal, journaled } from '../../stores/journaling.js';
import type { JournalEvent } from '../../stores/keys/port.js';
import type { Case, CaseTable } from '../../stores/ledger/port.js';
import { advanceCase } from './advance-case.js';
import { planByValue, type Planned } from './plan-by-value.js';
import { presentDeletion } from './read-deletions.js';

/** After this long, a request answers "pending" and the background goes on. */
const LONGEST_REQUEST = 10 * SECOND;

export interface TenantCallOptions {
  idempotencyKey?: string | undefined;
  /** Replaces the time limit. It is called before each space. */
  shouldContinue?: () => boolean;
}

/** Forgets a value, or deletes by date, for every user and team. */
export function deleteEverywhere(
  services: Services,
  caller: Caller,
  request: DeletionRequest,
  options: TenantCallOptions = {},
): Promise<Deletion> {
  const { value, after, before } = request;
  return runAcrossTenant(services, caller, request, options, async () =>
    value === undefined
      ? { plan: { by: 'date', after: fromIso(after), before: fromIso(before) } }
      : planByValue(services, caller.tenant, value, request.dryRun),
  );
}

/** Applies the tenant's present retention periods to the records that were written under longer ones. */
export function applyRetention(
  services: Services,
  caller: Caller,
  request: RetentionRequest,
  options: TenantCallOptions = {},
): Promise<Deletion> {
  const { lifetimes } = services.policies(caller.tenant);
  return runAcrossTenant(services, caller, request, options, async () => ({
    plan: { by: 'retention', lifetimes },
  }));
}

async function runAcrossTenant(
  services: Services,
  caller: Caller,
  request: RetentionRequest & Pick<DeletionRequest, 'value'>,
  { idempotencyKey, shouldContinue }: TenantCallOptions,
  makePlan: () => Promise<Planned>,
): Promise<Deletion> {
  requireUnbound(caller, 'delete across the tenant');
  const deadline = performance.now() + LONGEST_REQUEST;
  const [{ stores, clock }, { tenant }, preview] = [services, caller, request.dryRun ?? false];
  const details = detailsOf(request, clock());
  const idempotency = await idempotencyOf(services, caller, idempotencyKey, {
    operation: 'delete',
    body: request,
  });
  const [earlierId] = (await idempotency.earlierIds()) ?? [];
  let opened = earlierId === undefined ? null : await stores.ledger.cases.get(earlierId);
  const warnings =
    (await referenceWarnings(services, tenant, request.reference, { named: [request.value] })) ?? [];

  // The first request may have died between its commit and the journal.
  if (opened) await flushJournal(stores);
  else {
    const { plan, details: found, warnings: ofPlan = [] } = await makePlan();
    warnings.push(...ofPlan);
    const fresh = await newCase(
      services,
      { tenant, kind: kindOf(plan), preview, plan },
      { ...details, ...found },
    );
    const { id, requestedAt: at, request: sealed } = fresh;
    const journal = preview
      ? undefined
      : ({ kind: 'tenant-deletion', tenant, at, id, plan, request: sealed } as const);
    await journaled(stores, () =>
      beginAcrossTenant(services, caller, fresh, { journal, request: idempotency.remember([id]) }),
    );
    opened = fresh;
  }
  await advanceCase(services, caller, opened, shouldContinue ?? (() => performance.now() < deadline));
  return {
    ...(await presentDeletion(services, opened.id)),
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

const kindOf = ({ by }: TenantPlan): Case['kind'] => (by === 'retention' ? 'retention' : 'deletion');

/** The case that a restored ledger has never seen. */
export function caseOfEntry(entry: JournalEvent & { kind: 'tenant-deletion' }): Case {
  return { ...openCase(entry, kindOf(entry.plan)), plan: entry.plan };
}

export function beginAcrossTenant(
  { stores, clock }: Services,
  caller: Caller,
  opened: Case,
  also: Omit<Parameters<CaseTable['begin']>[1], 'audit'> = {},
): Promise<void> {
  const { id, plan, preview } = opened;
  const holders = plan?.by === 'value' ? plan.holders : undefined;
  const parts = holders?.map((holder) => ({ ...holder, targets: null, hidden: false })) ?? 'all';
  const audit = [eventOf(caller, preview ? 'deletion.preview' : 'deletion.request', null, [id], clock())];
  return stores.ledger.cases.begin({ case: opened, parts }, { ...also, audit });
}
