import { placeFor } from '../../auth/permissions.js';
import { SELECTORS, type Deletion, type DeletionRequest } from '../../contract/compliance/deletions.js';
import { partyOf, type Caller, type Place } from '../../domain/access.js';
import { LIMITS } from '../../domain/limits.js';
import { formatToken } from '../../domain/tokens.js';
import { idsOf, itemAt } from '../../platform/lists.js';
import { forgetRulesOf } from '../../records/kinds.js';
import { sessionIn } from '../../records/read.js';
import type { Services } from '../../services.js';
import { aboutUser, type OpenSpace } from '../../vault/spaces.js';
import { closeSession } from '../suppression.js';
import { cascadeFrom } from './cascade.js';
import { deleteAndIndex } from './delete.js';
import { selectForDeletion } from './select.js';

/**
 * Deletes by session, time range, agent, tag, special category or value, including derived records. Covers
 * either a user's space and all teams' records about that user, or one team.
 */
export async function deleteSelected(
  services: Services,
  caller: Caller,
  request: DeletionRequest,
): Promise<Deletion> {
  const place = await placeFor(services.tenants, caller, request, 'write');
  const session = await sessionIn(services, place, request.sessionId);
  const spaces = await spacesOf(services, place);
  const report: Deletion = { status: 'completed', memories: 0, facts: 0, others: 0, tokens: [], ids: [] };
  if (spaces.length === 0) return { ...report, status: await statusWithout(services, place, request) };

  const isAlone = SELECTORS.filter((name) => request[name] !== undefined).length === 1;
  // The session is closed before the search, so that no write can land in it afterwards.
  if (session !== null && isAlone && !request.dryRun && !place.team)
    await closeSession(services, itemAt(spaces, spaces.length - 1), session);

  let isPurged = true;
  for (const space of spaces) {
    const { ids, awaitsPurge, values } = await selectForDeletion(
      services.stores.ledger,
      space,
      request,
      session,
    );
    // This cascade is only for the report, which a dry run gets too. The deletion follows the links again
    // within each commit.
    const deleted = (await cascadeFrom(space, ids)).deleted.filter(({ deletedAt }) => deletedAt === null);
    for (const record of deleted) report[forgetRulesOf(record).countedAs]++;
    report.tokens.push(...values.map(({ token }) => formatToken(token)));
    report.ids.push(...idsOf(deleted.slice(0, LIMITS.pageSize - report.ids.length)));
    if (request.dryRun) continue;

    // If other selectors are given too, the value leaves the vault only if no other record uses it.
    const valueIds = isAlone ? idsOf(values) : [];
    const purged =
      ids.length + valueIds.length === 0 ||
      (await deleteAndIndex(services, caller, { space: space.id, ids, valueIds, action: 'deletion' }));
    isPurged &&= purged && !awaitsPurge;
  }
  if (request.dryRun) return { ...report, status: 'preview' };
  if (isPurged) return report;
  return {
    ...report,
    status: (await services.stores.ledger.spaces.find(partyOf(place)))?.held ? 'held' : 'pending',
  };
}

/** The user's space comes last, because its vault is needed to find a value in the teams. */
async function spacesOf({ spaces, stores }: Services, place: Place): Promise<OpenSpace[]> {
  const space = await spaces.at(place);
  if (!space) return [];
  if (place.team) return place.user && space.owner.id === space.id ? [] : [space];
  const teams = await stores.ledger.spaces.teamsOf(space.id);
  const opened = await Promise.all(teams.map(({ id }) => spaces.get(id)));
  return [...opened.flatMap((team) => (team ? [aboutUser(team, space)] : [])), space];
}

/** The status when no space opens. A user who is being erased is hidden, but not purged yet. */
async function statusWithout(
  { stores }: Services,
  place: Place,
  { dryRun }: DeletionRequest,
): Promise<Deletion['status']> {
  if (dryRun) return 'preview';
  const space = await stores.ledger.spaces.find(partyOf(place));
  return !space?.fenced ? 'completed' : space.held ? 'held' : 'pending';
}
