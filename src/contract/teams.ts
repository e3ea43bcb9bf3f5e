import { z } from 'zod';
import { TEAM_RIGHTS } from '../domain/access.js';
import { LIMITS } from '../domain/limits.js';
import { filledText, Name, Paging, Pending, QueryFlag } from './common.js';
import { Fact } from './facts.js';
import { Memory } from './memories.js';

export const TeamGrant = z.object({ name: z.string(), right: z.enum(TEAM_RIGHTS) });
export type TeamGrant = z.infer<typeof TeamGrant>;

export const TeamRequest = z.strictObject({ team: Name });
export type TeamRequest = z.infer<typeof TeamRequest>;

export const ReviewQuery = TeamRequest.extend({ reveal: QueryFlag, ...Paging });
export type ReviewQuery = z.infer<typeof ReviewQuery>;

export const Proposal = z.object({
  id: z.string(),
  memory: Memory.nullable(),
  fact: Fact.nullable(),
});
export type Proposal = z.infer<typeof Proposal>;

export const Accepted = z.object({ memories: z.array(Memory), facts: z.array(Fact), pending: Pending });
export type Accepted = z.infer<typeof Accepted>;

export const Dispute = z.object({
  facts: z.array(Fact).describe('The facts that contradict each other'),
});
export type Dispute = z.infer<typeof Dispute>;

export const ResolveRequest = TeamRequest.extend({ reason: filledText(LIMITS.factValueLength).optional() });
export type ResolveRequest = z.infer<typeof ResolveRequest>;
