import { randomUUID } from 'node:crypto';
import { sealDetails, type CaseDetails } from '../../cases/details.js';
import type { Caller, User } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import type { Sealed, SpaceId } from '../../domain/brands.js';
import { ERASED_SESSION_CLOSURE } from '../../domain/retention.js';
import type { Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import type { JournalEvent } from '../../stores/keys/port.js';
import { restoredAt } from '../../stores/ledger/marks.js';
import type { Erasure, Ledger, NewErasure, WithErasure } from '../../stores/ledger/port.js';

/** The fields of an erasure that the journal records. */
export interface ErasureOrder {
  id: string;
  tenant: string;
  at: Instant;
  request: Sealed;
}

export async function newOrder(
  { tenants, clock }: Services,
  tenant: string,
  details: CaseDetails,
  id: string = randomUUID(),
): Promise<ErasureOrder> {
  return {
    id,
    tenant,
    at: clock(),
    request: sealDetails(await tenants.cipher(tenant), id, details),
  };
}

type Target = ErasureOrder & { space: SpaceId | 'all' | null };

interface Extras {
  request?: WithErasure['request'];
  journal?: JournalEvent | undefined;
}

/** Fences the space, or with `'all'` every space of the tenant. From this commit on, they are unreadable. */
export function beginErasure(
  services: Services,
  caller: Caller,
  target: Target,
  extras: Extras = {},
): Promise<Erasure> {
  const { erasure, also } = erasureToBegin(services, caller, target, extras);
  return services.stores.ledger.erasures.begin(erasure, also);
}

export function erasureToBegin(
  { clock }: Services,
  caller: Caller,
  { id, tenant, at, request, space: target }: Target,
  extras: Extras,
): { erasure: NewErasure; also: WithErasure } {
  const [scope, space] = target === 'all' ? (['tenant', null] as const) : (['user', target] as const);
  const audit = eventOf({ ...caller, tenant }, 'erasure.request', space, [id], clock());
  return {
    erasure: { id, tenant, scope, space, requestedAt: at, request },
    also: { ...extras, audit, closeSessionsUntil: clock() + ERASED_SESSION_CLOSURE },
  };
}

/**
 * After a restore, a newer backup may contain a space of this user that the ledger does not know. Only in that case
 * does the journal keep the user's hash.
 */
export async function journalEntryOf(
  ledger: Ledger,
  target: ErasureOrder & { space: SpaceId | null },
  { lookup }: User,
): Promise<JournalEvent & { kind: 'erasure' }> {
  return { kind: 'erasure', ...target, ...((await restoredAt(ledger)) !== null && { lookup }) };
}
