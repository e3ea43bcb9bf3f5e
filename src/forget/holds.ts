import { randomUUID } from 'node:crypto';
import { narrowedTo, personFor, requireUnbound } from '../auth/permissions.js';
import { openDetails, sealDetails } from '../cases/details.js';
import { referenceWarnings } from '../cases/personal-reference.js';
import type {
  Hold as HoldReply,
  HoldRequest,
  HoldsQuery,
  ListedHold,
  PlacedHold,
} from '../contract/compliance/holds.js';
import type { Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import type { Blind, SpaceId } from '../domain/brands.js';
import { isLive } from '../domain/records.js';
import { MemveilError } from '../platform/errors.js';
import { errorFields } from '../platform/log.js';
import { toIso, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import { journaled } from '../stores/journaling.js';
import type { JournalEvent } from '../stores/keys/port.js';
import type { Hold } from '../stores/ledger/port.js';
import type { Cipher } from '../vault/keys/cipher.js';
import { resumeAfterLifting } from './deletion/advance-case.js';
import { advanceErasure } from './erase.js';
import { purgeRecords } from './purge.js';

const PAGE = 200;

/** Defers purging and key destruction for a user. Repeating a reference returns the existing hold. */
export async function placeHold(
  services: Services,
  caller: Caller,
  { reference, ...person }: HoldRequest,
): Promise<PlacedHold> {
  checkNotBound(caller);
  const { ledger } = services.stores;
  const user = await personFor(services, caller, person);
  const cipher = await services.tenants.cipher(user.tenant);
  const id = randomUUID();
  const existing = await ledger.holds.list(user.tenant, user);
  const hold = existing.find((other) => present(cipher, other).reference === (reference ?? null)) ?? {
    ...user,
    id,
    placedAt: services.clock(),
    request: sealDetails(cipher, id, { reference: reference ?? null }),
  };

  const recorded = {
    audit: eventOf(caller, 'hold.place', null, [hold.id], hold.placedAt),
    journal: { kind: 'hold', ...user, id: hold.id, at: hold.placedAt, request: hold.request } as const,
  };
  // The ledger decides a race with the key's destruction.
  if (
    !(await journaled(services.stores, () => ledger.holds.place(hold, recorded, { evenWithoutKey: false })))
  ) {
    throw new MemveilError(
      'nothing_to_hold',
      'There is nothing to hold: this user has been erased, or was never known.',
    );
  }
  const warnings = await referenceWarnings(services, user.tenant, reference, {
    user,
    named: [person.userId],
  });
  return { ...present(cipher, hold), warnings };
}

export async function listHolds(
  services: Services,
  caller: Caller,
  { withUsers, ...person }: HoldsQuery,
): Promise<ListedHold[]> {
  const { stores, tenants, spaces } = services;
  const { tenant, user } = await narrowedTo(services, caller, person);
  const [cipher, listed] = [await tenants.cipher(tenant), new Array<ListedHold>()];
  for (const hold of await stores.ledger.holds.list(tenant, { lookup: user ?? undefined })) {
    const space = withUsers ? await stores.ledger.spaces.find(hold) : null;
    const whose = withUsers && { userId: space && (await spaces.userIdOf(space)), ref: space?.id ?? null };
    listed.push({ ...present(cipher, hold), ...whose });
  }
  return listed;
}

export async function holdsOf(
  { stores, tenants }: Services,
  tenant: string,
  lookup: Blind,
): Promise<HoldReply[]> {
  const cipher = await tenants.cipher(tenant);
  return (await stores.ledger.holds.list(tenant, { lookup })).map((hold) => present(cipher, hold));
}

export async function liftHold(services: Services, caller: Caller, id: string): Promise<void> {
  checkNotBound(caller);
  const { tenant } = caller;
  if ((await services.stores.ledger.holds.list(tenant, { id })).length === 0)
    throw new MemveilError('not_found', 'There is no such hold.');
  const lifting = { kind: 'lifting', tenant, id, at: services.clock() } as const;
  const freed = await journaled(services.stores, () => applyLifting(services, caller, lifting, lifting));
  const erasure = freed && (await services.stores.ledger.erasures.ofSpace(freed));
  if (erasure) await advanceErasure(services, caller, erasure, { inRequest: true });
  await resumeAfterLifting(services);
}

/**
 * Lifts a hold. If it was the user's last hold, purges the records that were due by `at`, and returns the
 * freed space. Records that expired later may be under a hold that a replay has not reached yet.
 */
export async function applyLifting(
  services: Services,
  caller: Caller,
  { id, at }: { id: string; at: Instant },
  journal?: JournalEvent,
): Promise<SpaceId | null> {
  const { ledger } = services.stores;
  const audit = eventOf(caller, 'hold.lift', null, [id], services.clock());
  const freed = await ledger.holds.lift(caller.tenant, id, { audit, journal });
  if (freed === null || (await ledger.spaces.get(freed))?.fenced !== false) return freed;
  try {
    for await (const page of ledger.records.pages(freed, PAGE)) {
      const due = page.filter((record) => !isLive(record, at)).map((record) => record.id);
      if (due.length > 0) await purgeRecords(services, caller, freed, due);
    }
  } catch (error) {
    services.log.warn(
      { ...errorFields(error), traceId: caller.traceId },
      'a hold was lifted but its records could not be purged, and the sweeper will try again',
    );
  }
  return freed;
}

/** A user who may erase themselves must not be able to lift the hold on them. */
function checkNotBound(caller: Caller): void {
  requireUnbound(caller, 'place or lift a hold');
}

function present(cipher: Cipher, { id, request, placedAt }: Hold): HoldReply {
  return { id, reference: openDetails(cipher, id, request).reference, placedAt: toIso(placedAt) };
}
