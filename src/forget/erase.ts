import { randomUUID } from 'node:crypto';
import { eventOf } from '../audit/events.js';
import { idempotencyOf, type Idempotency } from '../auth/idempotency.js';
import { userFor } from '../auth/permissions.js';
import type {
  Erasure as ErasureReply,
  ErasurePreview,
  ErasureRequest,
} from '../contract/compliance/erasures.js';
import type { Caller } from '../domain/access.js';
import type { Sealed, SpaceId } from '../domain/brands.js';
import { ERASED_SESSION_CLOSURE } from '../domain/retention.js';
import type { Instant } from '../platform/time.js';
import { flushJournal, journaled } from '../stores/journaling.js';
import type { JournalEvent } from '../stores/keys/port.js';
import { restoredAt } from '../stores/ledger/marks.js';
import type { Erasure } from '../stores/ledger/port.js';
import { advance } from './erasure/advance.js';
import { previewOf } from './erasure/counts.js';
import { getErasure } from './erasure/read-erasures.js';
import { sealReference } from './erasure/receipts.js';
import type { ForgetParts } from './parts.js';
import { suppress } from './suppression.js';

/** Fence and journal, destroy the key, purge and count, sign the receipt. */
export async function erase(
  parts: ForgetParts,
  caller: Caller,
  request: ErasureRequest,
  idempotencyKey?: string,
): Promise<ErasureReply> {
  const { ledger } = parts.stores;
  const user = await userFor(parts.tenants, caller, request.userId);
  const idempotency = await idempotencyOf(parts, caller, idempotencyKey, {
    operation: 'erase',
    body: request,
  });
  const [earlierId] = (await idempotency.earlierIds()) ?? [];
  if (earlierId !== undefined) {
    // The first request may have died between its commit and the journal.
    await flushJournal(parts.stores);
    return getErasure(parts, caller, earlierId);
  }

  // Before the space is looked up, so that none can be made after it.
  if (request.suppress) await suppress(parts, user);
  const space = await ledger.spaces.find(user);
  const order = { ...(await newOrder(parts, user.tenant, request.reference)), space: space?.id ?? null };
  // After a restore, a newer backup may hold a space of this user that the ledger does not know. Only then is the user's hash kept.
  const lookup = (await restoredAt(ledger)) === null ? {} : { lookup: user.lookup };
  const isNews = space ? !space.fenced : 'lookup' in lookup;
  const journal = isNews ? ({ kind: 'erasure', ...order, ...lookup } as const) : undefined;
  const erasure = await journaled(parts.stores, () =>
    beginErasure(parts, caller, order, { idempotency, journal }),
  );

  await advance(parts, caller, erasure, { patient: true });
  return getErasure(parts, caller, erasure.id);
}

/** What an erasure would remove, by each store's own count. Changes nothing. */
export async function previewErasure(
  parts: ForgetParts,
  caller: Caller,
  userId: string | undefined,
): Promise<ErasurePreview> {
  const space = await parts.stores.ledger.spaces.find(await userFor(parts.tenants, caller, userId));
  return previewOf(parts.stores, space ? [space] : []);
}

/** An erasure as the journal has it. */
export interface Order {
  id: string;
  tenant: string;
  at: Instant;
  request: Sealed;
}

export async function newOrder(
  { tenants, clock }: ForgetParts,
  tenant: string,
  reference: string | undefined,
): Promise<Order> {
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
  { stores, clock }: ForgetParts,
  caller: Caller,
  { id, tenant, at, request, space: target }: Order & { space: SpaceId | 'all' | null },
  { idempotency, journal }: { idempotency?: Idempotency; journal?: JournalEvent | undefined } = {},
): Promise<Erasure> {
  const [scope, space] = target === 'all' ? (['tenant', null] as const) : (['user', target] as const);
  return stores.ledger.erasures.begin(
    { id, tenant, scope, space, requestedAt: at, request },
    {
      barSessionsUntil: clock() + ERASED_SESSION_CLOSURE,
      request: idempotency?.remember([id]),
      audit: eventOf({ ...caller, tenant }, 'erasure.request', space, [id], clock()),
      journal,
    },
  );
}
