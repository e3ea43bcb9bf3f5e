import { IdParams, NoContent, pageOf } from '../../contract/common.js';
import {
  Accepted,
  Dispute,
  Proposal,
  ResolveRequest,
  ReviewQuery,
  TeamGrant,
  TeamRequest,
} from '../../contract/teams.js';
import type { Services } from '../../services.js';
import { acceptProposal, listProposals, rejectProposal } from '../../teams/proposals.js';
import { listDisputes, resolveDispute } from '../../teams/review-disputes.js';
import { listTeams } from '../../teams/teams.js';
import type { Api } from '../api.js';

export function teamRoutes(api: Api, services: Services): void {
  const [reads, writes] = [{ scope: 'memory:read' }, { scope: 'memory:write' }] as const;

  api.get('/teams', {
    config: reads,
    schema: {
      summary: 'List the teams that the credential has a right in',
      response: { 200: pageOf(TeamGrant) },
    },
    handler: ({ caller }) => listTeams(services, caller),
  });

  api.get('/proposals', {
    config: reads,
    schema: {
      summary: "List what waits for a team's writer",
      querystring: ReviewQuery,
      response: { 200: pageOf(Proposal) },
    },
    handler: ({ caller, query }) => listProposals(services, caller, query),
  });

  api.post('/proposals/:id/acceptance', {
    config: writes,
    schema: {
      summary: 'Accept a proposal',
      params: IdParams,
      body: TeamRequest,
      response: { 200: Accepted },
    },
    handler: ({ caller, params, body }) => acceptProposal(services, caller, params.id, body),
  });

  api.post('/proposals/:id/rejection', {
    config: writes,
    schema: {
      summary: 'Reject a proposal, which deletes it',
      params: IdParams,
      body: TeamRequest,
      response: { 204: NoContent },
    },
    async handler({ caller, params, body }, reply) {
      await rejectProposal(services, caller, params.id, body);
      return reply.code(204).send();
    },
  });

  api.get('/disputes', {
    config: reads,
    schema: {
      summary: "List a team's facts that contradict each other",
      querystring: ReviewQuery,
      response: { 200: pageOf(Dispute) },
    },
    handler: ({ caller, query }) => listDisputes(services, caller, query),
  });

  api.post('/facts/:id/resolution', {
    config: writes,
    schema: {
      summary: 'End a dispute in favour of this fact',
      params: IdParams,
      body: ResolveRequest,
      response: { 200: Dispute },
    },
    handler: ({ caller, params, body }) => resolveDispute(services, caller, params.id, body),
  });
}
