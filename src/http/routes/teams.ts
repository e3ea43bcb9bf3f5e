import { NoContent, pageOf } from '../../contract/common.js';
import {
  Accepted,
  DecideRequest,
  Dispute,
  Proposal,
  ProposalQuery,
  ProposalReview,
  RejectRequest,
  ResolveRequest,
  ReviewQuery,
  TeamGrant,
} from '../../contract/teams.js';
import type { Services } from '../../services.js';
import { acceptProposal, listProposals, rejectProposal } from '../../teams/proposals.js';
import { listDisputes, resolveDispute } from '../../teams/review-disputes.js';
import { reviewProposal } from '../../teams/review-proposal.js';
import { listTeams } from '../../teams/teams.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function teamRoutes(api: Api, services: Services): void {
  route(api, 'GET /teams', 'memory:read', {
    summary: 'List the teams that the credential can access',
    reply: [200, pageOf(TeamGrant)],
    handle: ({ caller }) => listTeams(services, caller),
  });

  route(api, 'GET /proposals', 'memory:read', {
    summary: "List a team's proposals that await review",
    querystring: ReviewQuery,
    reply: [200, pageOf(Proposal)],
    handle: ({ caller, query }) => listProposals(services, caller, query),
  });

  route(api, 'GET /proposals/:id', 'memory:read', {
    summary: 'Read all that accepting a proposal would publish or replace',
    querystring: ProposalQuery,
    reply: [200, ProposalReview],
    handle: ({ caller, id, query }) => reviewProposal(services, caller, id, query),
  });

  route(api, 'POST /proposals/:id/acceptance', 'memory:write', {
    summary: 'Accept a proposal',
    body: DecideRequest,
    reply: [200, Accepted],
    handle: ({ caller, id, body }) => acceptProposal(services, caller, id, body),
  });

  route(api, 'POST /proposals/:id/rejection', 'memory:write', {
    summary: 'Reject a proposal, which deletes it',
    body: RejectRequest,
    reply: [204, NoContent],
    handle: ({ caller, id, body }) => rejectProposal(services, caller, id, body),
  });

  route(api, 'GET /disputes', 'memory:read', {
    summary: "List a team's facts that contradict each other",
    querystring: ReviewQuery,
    reply: [200, pageOf(Dispute)],
    handle: ({ caller, query }) => listDisputes(services, caller, query),
  });

  route(api, 'POST /facts/:id/resolution', 'memory:write', {
    summary: 'End a dispute in favour of this fact',
    body: ResolveRequest,
    reply: [200, Dispute],
    handle: ({ caller, id, body }) => resolveDispute(services, caller, id, body),
  });
}
