import { idempotencyOf } from '../../auth/idempotency.js';
import { narrowedTo, placeFor } from '../../auth/permissions.js';
import { detailsOf } from '../../cases/details.js';
import { newCase } from '../../cases/new-case.js';
import { noMatchNotice } from '../../cases/no-match.js';
import { referenceWarnings } from '../../cases/personal-reference.js';
import { SELECTORS, type Deletion, type DeletionRequest } from '../../contract/compliance/deletions.js';
import { partyOf, type Caller, type Place } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import type { SpaceId } from '../../domain/brands.js';
import { formatToken } from '../../domain/tokens.js';
import { invalidField } from '../../platform/errors.js';
import { idsOf } from '../../platform/lists.js';
import { sessionIn } from '../../records/read.js';
import type { Services } from '../../services.js';
import { flushJournal, journaled } from '../../stores/journaling.js';
import type { Case } from '../../stores/ledger/port.js';
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { closeSession } from '../suppression.js';
import { advanceCase } from './advance-case.js';
import { findTargets, withTeams, type Found } from './find-targets.js';
import { countsOf, presentDeletion } from './read-deletions.js';
import { spellingsOf } from './select.js';

/**
 * Deletes by session, time range, agent, tag, special category or value, including derived records. Covers
 * either a user's space and all teams' records about that user, or one team.
 */
export async function deleteSelected(
  services: Services,
  caller: Caller,
  request: DeletionRequest,
  idempotencyKey?: string,
): Promise<Deletion> {
  const idempotency = await idempotencyOf(services, caller, idempotencyKey, {
    operation: 'delete',
    body: request,
  });
  const [earlierId] = (await idempotency.earlierIds()) ?? [];
  const earlier = earlierId === undefined ? null : await services.stores.ledger.cases.get(earlierId);
  if (earlier) return finish(services, caller, earlier, {});

  const details = detailsOf(request, services.clock());
  const { space, notice, targets, tally, ids, tokens, warnings } = await select(services, caller, request);
  if (request.dryRun) return { notice, status: 'preview', ...countsOf(tally), tokens, ids, warnings };

  const opened = await newCase(
    services,
    { tenant: caller.tenant, kind: 'deletion', space, tally, ids },
    { ...details, notice },
  );
  const parts = space ? [{ space, valueIds: [], targets, hidden: false }] : [];
  const audit = [eventOf(caller, 'deletion.request', space, [opened.id], opened.requestedAt)];
  const also = { audit, request: idempotency.remember([opened.id]) };
  await journaled(services.stores, () => services.stores.ledger.cases.begin({ case: opened, parts }, also));
  return finish(services, caller, opened, { tokens, warnings });
}

async function finish(
  services: Services,
  caller: Caller,
  opened: Case,
  fields: Partial<Deletion>,
): Promise<Deletion> {
  await advanceCase(services, caller, opened);
  // If the request is a repeat, the first one may have died between its commit and the journal.
  await flushJournal(services.stores);
  const deletion = { ...(await presentDeletion(services, opened.id)), ...fields };
  // An application's routine deletion gets a short reply. Its receipt is still in the list of requests.
  const isRoutine =
    deletion.reference === null && deletion.notice === undefined && deletion.status === 'completed';
  return isRoutine ? { ...deletion, id: undefined, reference: undefined, receipt: undefined } : deletion;
}

/** `space` is the user's or the team's, and is null if there is none. */
async function select(
  services: Services,
  caller: Caller,
  request: DeletionRequest,
): Promise<Found & Pick<Deletion, 'notice' | 'tokens' | 'warnings'> & { space: SpaceId | null }> {
  const { stores } = services;
  const { userId, team, value, reference, dryRun } = request;
  if ((userId ?? request.ref ?? team ?? caller.user) === null)
    throw invalidField('userId', 'is required, unless "ref", "team" or "everywhere" is given');
  const place = await placeFor(
    services.tenants,
    await narrowedTo(services, caller, request),
    { team },
    'write',
  );
  const warnings = await referenceWarnings(services, caller.tenant, reference, {
    ...place,
    named: [userId, value],
  });
  const [party, spaces] = [await stores.ledger.spaces.find(partyOf(place)), await spacesOf(services, place)];
  const outcome = dryRun ? 'nothing would be deleted' : 'nothing was deleted';
  const notice = party ? undefined : await noticeFor(services, caller, place, userId, outcome);

  const own = spaces.at(-1);
  const session = await sessionIn(services, place, request.sessionId);
  const isAlone = SELECTORS.filter((name) => request[name] !== undefined).length === 1;
  // The session is closed before the search, so that no write can land in it afterwards.
  if (own && session !== null && isAlone && !dryRun && !place.team)
    await closeSession(services, own, session);
  const values = own && value !== undefined ? spellingsOf(own, value) : undefined;
  const tokens = own?.owner.id === own?.id ? (values ?? []).map(({ token }) => formatToken(token)) : [];
  // If other selectors are given too, the value leaves the vault only if no other record uses it.
  const selector = { ...request, session, valueIds: values && idsOf(values) };
  const found = await findTargets(services, spaces, selector, { dropsValue: isAlone });
  return { ...found, space: party?.id ?? null, notice, tokens, warnings };
}

/** The space whose vault names the value comes last. */
async function spacesOf(services: Services, place: Place): Promise<OpenSpace[]> {
  const space = await services.spaces.at(place, EVEN_RESTRICTED);
  if (!space) return [];
  if (!place.team) return withTeams(services, space);
  return place.user && space.owner.id === space.id ? [] : [space];
}

async function noticeFor(
  services: Services,
  caller: Caller,
  { user }: Place,
  userId: string | undefined,
  outcome: string,
): Promise<string> {
  return user ? noMatchNotice(services, caller, userId, outcome) : `No team has this name, so ${outcome}.`;
}
