import { randomUUID } from 'node:crypto';
import type { Idempotency } from '../../auth/idempotency.js';
import { detailsOf } from '../../cases/details.js';
import { noMatchNotice } from '../../cases/no-match.js';
import type { ErasureRequest } from '../../contract/compliance/erasures.js';
import type { Caller, User } from '../../domain/access.js';
import { toIso } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { journaled } from '../../stores/journaling.js';
import type { Erasure, Space } from '../../stores/ledger/port.js';
import { suppress } from '../suppression.js';
import { beginErasure, journalEntryOf, newOrder } from './fence.js';
import { detailsOfErasure } from './receipts.js';

const RECENT_ERASURES = 500;

/** Records a request to erase a user, and fences the user. Returns once the journal has the erasure. */
export async function acceptErasure(
  services: Services,
  caller: Caller,
  user: User,
  request: ErasureRequest,
  idempotency: Idempotency,
): Promise<Erasure> {
  const { stores, clock } = services;
  const details = detailsOf(request, clock());
  const earlier = await sameRequest(services, await stores.ledger.spaces.find(user), details.reference);
  const id = earlier?.id ?? randomUUID();
  // Suppressed before the space is looked up for the fence, so that no write can create a space afterwards.
  if (request.suppress) await suppress(services, user, { erasure: id });
  if (earlier) {
    const again = { ...earlier, at: earlier.requestedAt, space: earlier.space ?? earlier.follows };
    return journaled(stores, () =>
      beginErasure(services, caller, again, { request: idempotency.remember([id]) }),
    );
  }

  const space = await stores.ledger.spaces.find(user);
  const notice = space
    ? undefined
    : (await noMatchNotice(services, caller, request.userId, 'nothing was erased')) +
      (await noteOnRepeat(services, caller, details.reference));
  const target = {
    ...(await newOrder(services, user.tenant, { ...details, notice }, id)),
    space: space?.id ?? null,
  };
  const entry = await journalEntryOf(stores.ledger, target, user);
  const extras = { request: idempotency.remember([id]), journal: space || entry.lookup ? entry : undefined };
  return journaled(stores, () => beginErasure(services, caller, target, extras));
}

/** The open erasure of this space that has the same reference. Asking for it again is a retry, and not a new request. */
async function sameRequest(
  { stores, tenants }: Services,
  space: Space | null,
  reference: string | null,
): Promise<Erasure | undefined> {
  const first = space?.fenced ? await stores.ledger.erasures.ofSpace(space.id) : null;
  if (!space || !first) return undefined;
  const cipher = await tenants.cipher(space.tenant);
  const open = [first, ...(await stores.ledger.erasures.following(space.id))].filter(
    ({ parent }) => parent === null,
  );
  return open.find((erasure) => {
    const details = detailsOfErasure(cipher, erasure);
    return details.reference === reference && !details.merged;
  });
}

/**
 * A caller whose reply was lost may ask again, and by then the user is unknown. The second receipt names the first,
 * so that the two agree. Nothing links the first to its user, so only the reference can be compared.
 */
async function noteOnRepeat(
  { stores, tenants }: Services,
  caller: Caller,
  reference: string | null,
): Promise<string> {
  if (reference === null || caller.user !== null) return '';
  const cipher = await tenants.cipher(caller.tenant);
  const recent = await stores.ledger.erasures.list(caller.tenant, {
    open: false,
    after: null,
    limit: RECENT_ERASURES,
  });
  const first = recent.find(
    (erasure) =>
      (erasure.space ?? erasure.follows) !== null &&
      detailsOfErasure(cipher, erasure).reference === reference,
  );
  return first
    ? ` An earlier request with this reference, ${first.id}, erased a user at ${toIso(first.completedAt)}.`
    : '';
}
