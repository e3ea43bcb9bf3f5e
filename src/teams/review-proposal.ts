import { onlyProposes } from '../auth/permissions.js';
import type { ProposalQuery, ProposalReview } from '../contract/teams.js';
import type { Caller } from '../domain/access.js';
import { statusOf } from '../domain/facts.js';
import { isFact, isMemory, isVisible, WITH_EARLIER_VERSIONS, type LedgerRecord } from '../domain/records.js';
import { codeOf } from '../platform/errors.js';
import { idsOf, itemAt } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { presentMemoriesAndFacts } from '../records/kinds.js';
import { presentMemories } from '../records/kinds/memory.js';
import { beginRead, notFound } from '../records/read.js';
import type { View } from '../records/view.js';
import type { Services } from '../services.js';
import { aboutUser, type OpenSpace } from '../vault/spaces.js';
import { userIdOf } from '../vault/user-ids.js';
import { draftAcceptance, touchedBy, type Proposed } from './acceptance.js';
import { versionOf } from './seen-version.js';

/** Shows the whole of what accepting a proposal would decide. Changes nothing. */
export async function reviewProposal(
  services: Services,
  caller: Caller,
  id: string,
  query: ProposalQuery,
): Promise<ProposalReview> {
  const read = await beginRead(services, caller, query, 'propose');
  const [record] = (await read?.view.records.get([id])) ?? [];
  if (!read || !record || !(isMemory(record) || isFact(record))) throw notFound('proposal');
  const { view, reader, place } = read;
  if (
    !isVisible(record, reader, ['proposed']) ||
    (onlyProposes(caller, place) && record.agent !== reader.agent)
  )
    throw notFound('proposal');

  const space = aboutUser(view, view.records.ownerOf(record));
  const { proposed, current } = await touchedBy(space, record, view.now);
  const sources = (await view.records.get(idsOf(record.sources))).filter((source) =>
    isVisible(source, reader, WITH_EARLIER_VERSIONS),
  );
  await read.audit('proposal.read', [...proposed, ...current, ...sources]);
  return {
    id,
    version: versionOf([...proposed, ...current]),
    proposed: await presentMemoriesAndFacts(view, proposed),
    current: await presentMemoriesAndFacts(view, current),
    ...(await forecast(space, record, idsOf(current), view.now)),
    sources: await presentMemories(view, sources),
    user: await revealedUser(services, view, record),
  };
}

/** The user whom a team's record is about, if the view reveals. */
export async function revealedUser(
  { spaces }: Services,
  view: View,
  { owner }: LedgerRecord,
): Promise<ProposalReview['user']> {
  const user = view.reveal && owner !== view.id ? await spaces.get(owner) : null;
  return user ? { userId: userIdOf(user), ref: user.id } : undefined;
}

async function forecast(
  space: OpenSpace,
  record: Proposed,
  currentIds: readonly string[],
  now: Instant,
): Promise<Pick<ProposalReview, 'outcome' | 'ends'>> {
  try {
    const { put, shown } = await draftAcceptance(space, record, now);
    const result = itemAt(shown, 0);
    const standing = standingOf(result, now);
    const ended = put.filter((other) => standingOf(other, now) === 'superseded');
    return {
      outcome: standing === 'current' && isFact(result) && result.id !== record.id ? 'confirms' : standing,
      ends: idsOf(ended).filter((id) => currentIds.includes(id)),
    };
  } catch (error) {
    if (codeOf(error) === 'fact_conflict') return { outcome: 'refused', ends: [] };
    throw error;
  }
}

function standingOf(record: LedgerRecord, now: Instant): ProposalReview['outcome'] {
  const status = isFact(record) ? statusOf(record, now) : record.status;
  if (status === 'superseded') return status;
  if (record.status === 'disputed') return 'disputed';
  return status === 'scheduled' ? status : 'current';
}
