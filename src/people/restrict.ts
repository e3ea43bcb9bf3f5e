/** Restriction of processing (GDPR article 18). Unlike a hold, it also stops agents from using the memory. */
import { personFor, requireUnbound } from '../auth/permissions.js';
import { detailsOf } from '../cases/details.js';
import { newCase } from '../cases/new-case.js';
import { noMatchNotice } from '../cases/no-match.js';
import { referenceWarnings } from '../cases/personal-reference.js';
import { openCaseReceipt, withReceipt } from '../cases/receipts.js';
import type { PersonQuery } from '../contract/common.js';
import type { Restriction, RestrictionRequest } from '../contract/compliance/people.js';
import type { Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import { resumeAfterLifting } from '../forget/deletion/advance-case.js';
import { MemveilError } from '../platform/errors.js';
import { toIso } from '../platform/time.js';
import type { Services } from '../services.js';
import { flushJournal, journaled } from '../stores/journaling.js';
import type { Space } from '../stores/ledger/port.js';

const DONE =
  "Restricted the processing of one user's memory: it is kept, and is neither recalled nor added to.";

export async function restrict(
  services: Services,
  caller: Caller,
  request: RestrictionRequest,
): Promise<Restriction> {
  const [{ stores, tenants, clock }, { tenant }] = [services, caller];
  const details = detailsOf(request, clock());
  const space = await spaceOf(services, caller, request, 'nobody was restricted');
  const warnings = await referenceWarnings(services, tenant, request.reference, {
    user: space,
    named: [request.userId],
  });
  const opened = await newCase(services, { tenant, kind: 'restriction', space: space.id }, details);
  const { done, journal } = await withReceipt(services, opened, { done: DONE, counts: {} });

  const { id, requestedAt: at } = done;
  const also = { audit: eventOf(caller, 'restriction.place', space.id, [id], at), case: done, journal };
  const event = { kind: 'restriction', tenant, space: space.id, lifted: false, at } as const;
  if (!(await journaled(stores, () => stores.ledger.spaces.restrict(event, also))))
    throw new MemveilError('not_found', 'The user has just been erased, so nobody was restricted.');
  const receipt = openCaseReceipt(await tenants.cipher(tenant), id, done.receipt);
  return { id, reference: details.reference, since: toIso(space.restrictedAt ?? at), receipt, warnings };
}

export async function liftRestriction(
  services: Services,
  caller: Caller,
  person: PersonQuery,
): Promise<void> {
  // Staff may have placed the restriction while they check a dispute.
  requireUnbound(caller, 'lift a restriction');
  const { stores, clock } = services;
  const { id: space, tenant, restrictedAt } = await spaceOf(services, caller, person, 'nothing was lifted');
  if (restrictedAt === null) return flushJournal(stores);
  const event = { kind: 'restriction', tenant, space, lifted: true, at: clock() } as const;
  const audit = eventOf(caller, 'restriction.lift', space, [], event.at);
  await journaled(stores, () => stores.ledger.spaces.restrict(event, { audit }));
  await resumeAfterLifting(services);
}

async function spaceOf(
  services: Services,
  caller: Caller,
  person: PersonQuery,
  outcome: string,
): Promise<Space> {
  const space = await services.stores.ledger.spaces.find(await personFor(services, caller, person));
  if (!space)
    throw new MemveilError('not_found', await noMatchNotice(services, caller, person.userId, outcome), {
      field: 'userId',
    });
  if (space.fenced)
    throw new MemveilError('erasure_in_progress', `This user is being erased, so ${outcome}.`);
  return space;
}
