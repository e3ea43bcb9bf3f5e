import { onlyProposes, placeFor, requireLayer, requireScope } from '../auth/permissions.js';
import type { Page } from '../contract/common.js';
import type {
  Accepted,
  DecideRequest,
  Proposal,
  RejectRequest,
  ReviewQuery,
  TeamRequest,
} from '../contract/teams.js';
import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import { isFact, isMemory, WRITTEN_KINDS, type Stored } from '../domain/records.js';
import { deleteAndIndex } from '../forget/deletion/delete.js';
import { idsOf } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { presentMemoriesAndFacts } from '../records/kinds.js';
import { presentFact } from '../records/kinds/fact.js';
import { presentMemory } from '../records/kinds/memory.js';
import { listPage } from '../records/read.js';
import { amend, type Draft, type Written } from '../records/write.js';
import type { Services } from '../services.js';
import type { OpenSpace } from '../vault/spaces.js';
import { draftAcceptance, touchedBy, type Proposed } from './acceptance.js';
import { requireSeen } from './seen-version.js';

/** A team's writers see all proposals. An agent that may only propose sees its own. */
export function listProposals(
  services: Services,
  caller: Caller,
  query: ReviewQuery,
): Promise<Page<Proposal>> {
  return listPage(services, caller, query, {
    action: 'proposal.read',
    right: 'propose',
    find: ({ view, reader, place }, page) =>
      view.records.page({
        ...page,
        kinds: [...WRITTEN_KINDS, 'fact'],
        statuses: ['proposed'],
        labels: onlyProposes(caller, place) ? [reader.agent] : [],
      }),
    present: (view, rows) =>
      rows.map((record) => ({
        id: record.id,
        memory: isMemory(record) ? presentMemory(view, record) : null,
        fact: isFact(record) ? presentFact(view, record) : null,
      })),
  });
}

export async function acceptProposal(
  services: Services,
  caller: Caller,
  id: string,
  request: DecideRequest,
): Promise<Accepted> {
  const { view, shown, pending } = await decide(
    services,
    caller,
    id,
    request,
    'proposal.accept',
    async (space, record, now) => {
      const { proposed, current } = await touchedBy(space, record, now);
      requireSeen(request.version, [...proposed, ...current], 'proposal, or what it would replace,');
      return draftAcceptance(space, record, now);
    },
  );
  return { ...(await presentMemoriesAndFacts(view, shown)), pending };
}

export async function rejectProposal(
  services: Services,
  caller: Caller,
  id: string,
  request: RejectRequest,
): Promise<void> {
  // The proposal is hidden by compare-and-swap first, so that it is not deleted if another writer has just
  // accepted it.
  const { view, draft } = await decide(
    services,
    caller,
    id,
    request,
    'proposal.reject',
    async (space, record, now) => {
      const steps = request.allSteps ? (await touchedBy(space, record, now)).proposed : [record];
      return { put: steps.map((step) => ({ ...step, deletedAt: now, sourceKey: null })), shown: [] };
    },
  );
  await deleteAndIndex(services, caller, {
    space: view.id,
    ids: idsOf(draft?.put ?? []),
    valueIds: [],
    action: 'proposal.reject',
  });
}

async function decide(
  services: Services,
  caller: Caller,
  id: string,
  request: TeamRequest,
  action: AuditAction,
  draft: (space: OpenSpace, record: Stored<Proposed>, now: Instant) => Promise<Draft>,
): Promise<Written> {
  requireScope(caller, 'memory:read');
  return amend<Proposed>(services, caller, {
    place: await placeFor(services.tenants, caller, request, 'write'),
    id,
    what: 'proposal',
    is: (record): record is Proposed => isMemory(record) || isFact(record),
    statuses: ['proposed'],
    action,
    draft(space, record, now) {
      requireLayer(caller, isFact(record) ? 'facts' : 'messages');
      return draft(space, record, now);
    },
  });
}
