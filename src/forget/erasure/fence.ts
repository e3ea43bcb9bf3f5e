import { randomUUID } from 'node:crypto';
import type { Idempotency } from '../../auth/idempotency.js';
import type { Caller, User } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import type { Sealed, SpaceId } from '../../domain/brands.js';
import { ERASED_SESSION_CLOSURE } from '../../domain/retention.js';
import type { Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { journaled } from '../../stores/journaling.js';
import type { JournalEvent } from '../../stores/keys/port.js';
import { restoredAt } from '../../stores/ledger/marks.js';
import type { Erasure } from '../../stores/ledger/port.js';
import { sealReference } from './receipts.js';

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
  reference: string | undefined,
): Promise<ErasureOrder> {
  const id = randomUUID();
  return {
    id,
    tenant,
    at: clock(),
    request: sealReference(await tenants.cipher(tenant), id, reference ?? null),
  };
}

/** Fences the space, or with `'all'` every space of the tenant. From this commit on, they are unreadable. */
export function beginErasure(
  { stores, clock }: Services,
  caller: Caller,
  { id, tenant, at, request, space: target }: ErasureOrder & { space: SpaceId | 'all' | null },
  { idempotency, journal }: { idempotency?: Idempotency; journal?: JournalEvent | undefined } = {},
): Promise<Erasure> {
  const [scope, space] = target === 'all' ? (['tenant', null] as const) : (['user', target] as const);
  return stores.ledger.erasures.begin(
    { id, tenant, scope, space, requestedAt: at, request },
    {
      closeSessionsUntil: clock() + ERASED_SESSION_CLOSURE,
      request: idempotency?.remember([id]),
      audit: eventOf({ ...caller, tenant }, 'erasure.request', space, [id], clock()),
      journal,
    },
  );
}

/** Begins a user's erasure, and returns once the journal has it. */
export async function fenceUser(
  services: Services,
  caller: Caller,
  user: User,
  { reference, idempotency }: { reference: string | undefined; idempotency: Idempotency },
): Promise<Erasure> {
  const { ledger } = services.stores;
  const space = await ledger.spaces.find(user);
  const order = { ...(await newOrder(services, user.tenant, reference)), space: space?.id ?? null };
  // After a restore, a newer backup may contain a space of this user that the ledger does not know. Only in
  // that case does the journal keep the user's hash.
  const lookup = (await restoredAt(ledger)) === null ? {} : { lookup: user.lookup };
  const needsJournalEntry = space ? !space.fenced : 'lookup' in lookup;
  const journal = needsJournalEntry ? ({ kind: 'erasure', ...order, ...lookup } as const) : undefined;
  return journaled(services.stores, () => beginErasure(services, caller, order, { idempotency, journal }));
}
