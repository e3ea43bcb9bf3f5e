import { narrowedTo, placeFor } from '../../auth/permissions.js';
import { detailsOf } from '../../cases/details.js';
import { newCase } from '../../cases/new-case.js';
import { noMatchNotice } from '../../cases/no-match.js';
import { referenceWarnings } from '../../cases/personal-reference.js';
import { SELECTORS, type Deletion, type DeletionRequest } from '../../contract/compliance/deletions.js';
import { partyOf, type Caller, type Place } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import { formatToken } from '../../domain/tokens.js';
import { idsOf } from '../../platform/lists.js';
import { sessionIn } from '../../records/read.js';
import type { Services } from '../../services.js';
import { journaled } from '../../stores/journaling.js';
import type { CasePart } from '../../stores/ledger/port.js';
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { closeSession } from '../suppression.js';
import { advanceCase } from './advance-case.js';
import { findTargets, withTeams } from './find-targets.js';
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
): Promise<Deletion> {
  const { stores, clock } = services;
  const { userId, team, value, reference, dryRun } = request;
  const place = await placeFor(
    services.tenants,
    await narrowedTo(services, caller, request),
    { team },
    'write',
  );
  const details = detailsOf(request, clock());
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
  const { targets, tally, ids } = await findTargets(services, spaces, selector, { dropsValue: isAlone });
  if (dryRun) return { notice, status: 'preview', ...countsOf(tally), tokens, ids, warnings };

  const given = { tenant: caller.tenant, kind: 'deletion', space: party?.id ?? null, tally, ids } as const;
  const opened = await newCase(services, given, { ...details, notice });
  const parts: CasePart[] = party ? [{ space: party.id, valueIds: [], targets, hidden: false }] : [];
  const audit = [eventOf(caller, 'deletion.request', opened.space, [opened.id], opened.requestedAt)];
  await journaled(stores, () => stores.ledger.cases.begin({ case: opened, parts }, { audit }));
  await advanceCase(services, caller, opened);
  const deletion = { ...(await presentDeletion(services, opened.id)), tokens, warnings };
  // An application's routine deletion gets a short reply. Its receipt is still in the list of requests.
  const isRoutine = reference === undefined && notice === undefined && deletion.status === 'completed';
  return isRoutine ? { ...deletion, id: undefined, reference: undefined, receipt: undefined } : deletion;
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
