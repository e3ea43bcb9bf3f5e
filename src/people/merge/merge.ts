import { idempotencyOf } from '../../auth/idempotency.js';
import { personFor, requireUnbound } from '../../auth/permissions.js';
import { detailsOf } from '../../cases/details.js';
import { referenceWarnings } from '../../cases/personal-reference.js';
import type { Merge, MergeRequest } from '../../contract/compliance/people.js';
import type { Caller, User } from '../../domain/access.js';
import { LIMITS } from '../../domain/limits.js';
import { advanceCasesIn } from '../../forget/deletion/advance-case.js';
import { advanceErasure } from '../../forget/erase.js';
import { newOrder } from '../../forget/erasure/fence.js';
import { getErasure } from '../../forget/erasure/read-erasures.js';
import { invalidField, MemveilError } from '../../platform/errors.js';
import { chunks } from '../../platform/lists.js';
import type { Services } from '../../services.js';
import { flushJournal, journaled } from '../../stores/journaling.js';
import { checkNotRestricted, type OpenSpace } from '../../vault/spaces.js';
import { commitMerge, indexCopies } from './commit-merge.js';

/**
 * Copies a guest's memory into a user's, and erases the guest. An owner never changes, so the copies are sealed anew.
 * One commit adds the copies and fences the guest, so a reader sees all of the merge or none of it.
 */
export async function mergePeople(
  services: Services,
  caller: Caller,
  request: MergeRequest,
  idempotencyKey?: string,
): Promise<Merge> {
  requireUnbound(caller, 'merge users');
  const { stores, clock } = services;
  const idempotency = await idempotencyOf(services, caller, idempotencyKey, {
    operation: 'merge',
    body: request,
  });
  const [earlierId, ...earlierIds] = (await idempotency.earlierIds()) ?? [];
  if (earlierId !== undefined) {
    // The first request may have died between its commit and the journal.
    await flushJournal(stores);
    const ids = Object.fromEntries(chunks(earlierIds, 2)) as Merge['ids'];
    return { ...(await finishErasure(services, caller, earlierId)), ids, pending: [] };
  }

  const guest = await personFor(services, caller, { userId: request.from });
  const user = await personFor(services, caller, { userId: request.into });
  if (guest.lookup === user.lookup) throw invalidField('into', 'must be another user than "from"');
  if (await services.tenants.wasRef(caller.tenant, request.into))
    throw new MemveilError(
      'not_found',
      'This ref was that of a user who has been erased, so nothing was merged.',
      { field: 'into' },
    );
  const order = await newOrder(services, caller.tenant, { ...detailsOf(request, clock()), merged: true });
  const warnings = await referenceWarnings(services, caller.tenant, request.reference, {
    user: guest,
    named: [request.from, request.into],
  });
  // Checked before the user's space is made, so that a refused merge leaves nothing behind.
  await openGuest(services, guest);
  const newUser = (await stores.ledger.spaces.find(user)) === null;
  const isId = (await services.tenants.user(caller.tenant, request.into)).lookup === user.lookup;
  const { spaces, ids, tokens } = await journaled(stores, () =>
    services.spaces.writeWithOthers(
      { team: null, user, userId: isId ? request.into : undefined },
      async (space) =>
        commitMerge(
          services,
          caller,
          { guest: await openGuest(services, guest), user: space },
          order,
          idempotency,
        ),
    ),
  );

  const pending = await indexCopies(services, spaces);
  return {
    ...(await finishErasure(services, caller, order.id)),
    newUser,
    ids: Object.fromEntries(ids),
    tokens: Object.fromEntries(tokens),
    pending,
    warnings,
  };
}

async function openGuest(services: Services, guest: User): Promise<OpenSpace> {
  const [{ ledger }, { spaces, clock }] = [services.stores, services];
  const found = await ledger.spaces.find(guest);
  checkNotRestricted(found);
  if (found) await advanceCasesIn(services, found.id);
  const space = await spaces.find(guest);
  if (!space) {
    const reason =
      'No user has this id or ref, so nothing was merged. The user may have been merged or erased already.';
    throw new MemveilError('not_found', reason, { field: 'from' });
  }
  const records = [...(await ledger.records.countByKind(space.id, clock())).values()].reduce(
    (a, b) => a + b,
    0,
  );
  if (records > LIMITS.mergedRecords)
    throw invalidField(
      'from',
      `has more than ${LIMITS.mergedRecords} records. Merge the other way round, or export and import`,
    );
  return space;
}

async function finishErasure(
  services: Services,
  caller: Caller,
  id: string,
): Promise<Pick<Merge, 'status' | 'erasure'>> {
  const begun = await services.stores.ledger.erasures.get(id);
  if (begun?.completedAt === null) await advanceErasure(services, caller, begun, { inRequest: true });
  const erasure = await getErasure(services, caller, id);
  return { status: erasure.status, erasure };
}
