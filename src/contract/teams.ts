import { z } from 'zod';
import { TEAM_RIGHTS } from '../domain/access.js';
import { LIMITS } from '../domain/limits.js';
import { filledText, Name, Paging, Pending, QueryFlag, wholeNumber } from './common.js';
import { Fact } from './facts.js';
import { Memory } from './memories.js';

export const TeamGrant = z.object({ name: z.string(), right: z.enum(TEAM_RIGHTS) });
export type TeamGrant = z.infer<typeof TeamGrant>;

export const TeamRequest = z.strictObject({ team: Name });
export type TeamRequest = z.infer<typeof TeamRequest>;

const Version = z
  .int()
  .describe('Changes whenever anything that the decision touches does. Only compare it for equality.');

export const DecideRequest = TeamRequest.extend({
  version: wholeNumber(0, Number.MAX_SAFE_INTEGER)
    .optional()
    .describe('The `version` that you read. If it has changed, nothing is decided and the reply is a 409.'),
});
export type DecideRequest = z.infer<typeof DecideRequest>;

export const RejectRequest = TeamRequest.extend({
  allSteps: z.boolean().optional().describe("Also rejects a procedure's other steps, in the same commit."),
});
export type RejectRequest = z.infer<typeof RejectRequest>;

export const ProposalQuery = TeamRequest.extend({ reveal: QueryFlag });
export type ProposalQuery = z.infer<typeof ProposalQuery>;

export const ReviewQuery = ProposalQuery.extend(Paging);
export type ReviewQuery = z.infer<typeof ReviewQuery>;

export const Proposal = z.object({
  id: z.string(),
  memory: Memory.nullable(),
  fact: Fact.nullable(),
});
export type Proposal = z.infer<typeof Proposal>;

const Records = z.object({ memories: z.array(Memory), facts: z.array(Fact) });

const AboutUser = z
  .object({ userId: z.string().nullable(), ref: z.string() })
  .optional()
  .describe('With `reveal`: the user whom it is about');

export const ProposalReview = z.object({
  id: z.string(),
  version: Version,
  proposed: Records.describe('All that accepting it publishes. A procedure is accepted with all its steps.'),
  current: Records.describe('What the team has now under the same title, or the same subject and predicate'),
  outcome: z
    .enum(['current', 'confirms', 'scheduled', 'superseded', 'disputed', 'refused'])
    .describe(
      'What accepting it now would do. `confirms`: the team has this fact already. `superseded`: it goes straight into the history. `refused`: a system of record or a retraction stands against it.',
    ),
  ends: z.array(z.string()).describe('The ids in `current` that would no longer be current'),
  sources: z.array(Memory).describe('The memories that a proposed fact names as its sources'),
  user: AboutUser,
});
export type ProposalReview = z.infer<typeof ProposalReview>;

export const Accepted = Records.extend({ pending: Pending });
export type Accepted = z.infer<typeof Accepted>;

export const Dispute = z.object({
  facts: z.array(Fact).describe('The facts that contradict each other'),
  version: Version,
  user: AboutUser,
});
export type Dispute = z.infer<typeof Dispute>;

export const ResolveRequest = DecideRequest.extend({ reason: filledText(LIMITS.factValueLength).optional() });
export type ResolveRequest = z.infer<typeof ResolveRequest>;
