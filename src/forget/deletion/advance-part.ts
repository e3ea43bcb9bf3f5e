/** One space's share of a deletion: select, hide, purge and check. */
import type { Caller } from '../../domain/access.js';
import type { SpaceId } from '../../domain/brands.js';
import type { TenantPlan } from '../../domain/cases.js';
import { isLive } from '../../domain/records.js';
import { codeOf, ifDown } from '../../platform/errors.js';
import { distinct } from '../../platform/lists.js';
import { toIso, type Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import type { Case, CasePart, Removal, Space } from '../../stores/ledger/port.js';
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { liveValueIds } from '../../vault/tokens/live-values.js';
import { deleteAndIndex, tryToPurge } from './delete.js';
import { findTargets, withTeams, type Found } from './find-targets.js';
import { findExpiring, shortenAndJournal } from './shorten-retention.js';

export async function advancePart(
  services: Services,
  caller: Caller,
  opened: Case,
  part: CasePart,
): Promise<void> {
  const { cases, spaces } = services.stores.ledger;
  const { id, plan, preview } = opened;
  const space = await spaces.get(part.space);
  // An erasure has removed the whole space, or is about to.
  if (!space || (space.fenced && preview)) return cases.finishPart(id, part.space, {});
  if (space.fenced) return space.held ? cases.waitFor(id, space.id, space.id, 'held') : undefined;

  const { targets, hidden } = (await withTargets(services, opened, part)) ?? {};
  if (!targets) return;
  // A restriction keeps a user's memory from the tenant's housekeeping. It does not keep what somebody asks to forget.
  const isHousekeeping = plan?.by === 'retention' || (plan?.by === 'date' && !hidden);
  const isKept = isHousekeeping && space.restrictedAt !== null;
  if (preview) return cases.finishPart(id, space.id, isKept || space.held ? { waiting: 1 } : {});
  if (isKept) return cases.waitFor(id, space.id, space.id, 'restricted');
  if (!hidden) {
    for (const target of targets) await hide(services, caller, opened, target);
    await cases.markHidden(id, space.id);
  }
  return check(services, caller, id, space, targets);
}

/** Selects the part's targets unless it has them. If two workers select at once, both go on with the first one's. */
async function withTargets(services: Services, opened: Case, part: CasePart): Promise<CasePart | null> {
  const [{ cases }, { id, plan, preview }] = [services.stores.ledger, opened];
  if (!plan || part.targets !== null) return part;
  try {
    const space = await services.spaces.get(part.space, EVEN_RESTRICTED);
    if (!space) return part;
    const found = await select(services, space, plan, part, opened.requestedAt);
    if (found.targets.length === 0) await cases.dropEmptyPart(id, space.id);
    else await cases.noteTargets(id, space.id, { ...found, tally: { ...found.tally, spaces: 1 } });
  } catch (error) {
    // A real deletion waits for a missing key, but a preview has nothing to prove.
    if (!preview || codeOf(error) !== 'unreadable') throw error;
    await cases.dropEmptyPart(id, part.space);
  }
  return cases.part(id, part.space);
}

async function select(
  services: Services,
  space: OpenSpace,
  plan: TenantPlan,
  { valueIds }: CasePart,
  writtenBy: Instant,
): Promise<Found> {
  // A user's part covers teams' records about the user, so that their hold or restriction covers those too.
  const spaces = await withTeams(services, space);
  if (plan.by === 'retention') return findExpiring(services, spaces, plan.lifetimes, writtenBy);
  const [after, before] =
    plan.by === 'date' ? [plan.after, plan.before].map((at) => toIso(at ?? null) ?? undefined) : [];
  const selector = plan.by === 'value' ? { valueIds } : { after, before, ownOnly: true };
  return findTargets(services, spaces, { ...selector, writtenBy }, { dropsValue: true });
}

async function hide(services: Services, caller: Caller, { plan }: Case, target: Removal): Promise<void> {
  if (plan?.by === 'retention') return shortenAndJournal(services, caller, target, plan.lifetimes);
  const { space, ids, valueIds } = target;
  if (ids.length + valueIds.length > 0)
    await deleteAndIndex(services, caller, { space, ids, valueIds, action: 'deletion' });
}

/** Ends the part once nothing is left of its targets. Otherwise it waits for a hold, or for the next try. */
async function check(
  services: Services,
  caller: Caller,
  id: string,
  space: Space,
  targets: readonly Removal[],
): Promise<void> {
  const { ledger, vector } = services.stores;
  let sentAgain = 0;
  for (const target of targets) {
    let left = await leftOf(services, target);
    if (left.owners.length > 0) {
      await tryToPurge(services, caller, { ...target, ids: target.awaited });
      left = await leftOf(services, target);
    }
    for (const owner of left.owners)
      if ((await ledger.spaces.get(owner))?.held) return ledger.cases.waitFor(id, space.id, owner, 'held');
    if (left.owners.length > 0) return;
    if (
      target.vectorIds.length > 0 &&
      (await vector.count(target.space, target.vectorIds).catch(ifDown(1))) > 0
    )
      return;
    sentAgain += left.sentAgain;
  }
  await ledger.cases.finishPart(
    id,
    space.id,
    sentAgain > 0 ? { values: -sentAgain, valuesSentAgain: sentAgain } : {},
  );
}

/** The owners of what still awaits its purge, and the number of values that a later write has brought back into use. */
async function leftOf(
  { stores: { ledger }, clock }: Services,
  { space, awaited, valueIds }: Removal,
): Promise<{ owners: SpaceId[]; sentAgain: number }> {
  const records = (await ledger.records.get(space, awaited)).filter((record) => !isLive(record, clock()));
  const [stored, live] = [
    await ledger.values.uses(space, valueIds),
    await liveValueIds(ledger, space, valueIds, clock()),
  ];
  const owners = distinct([
    ...records.map(({ owner }) => owner),
    ...(stored.length > live.length ? [space] : []),
  ]);
  return { owners, sentAgain: live.length };
}
