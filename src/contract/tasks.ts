import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { EFFECT_STATUSES, TASK_STATUSES } from '../domain/work.js';
import {
  CallerId,
  filledText,
  InTeam,
  jsonObject,
  listOf,
  Name,
  Paging,
  ReadQuery,
  Reveal,
  TtlSeconds,
  UtcTime,
  Where,
  wholeNumber,
} from './common.js';

const Step = filledText(LIMITS.idLength);
const Words = filledText(LIMITS.factValueLength);
const Version = wholeNumber(1, 1_000_000_000);
const State = jsonObject(LIMITS.taskStateKeys, LIMITS.taskStateBytes);
const EffectKey = CallerId.describe(
  'The idempotency key that you give the outside system. It is not masked.',
);

export const Effect = z.object({
  key: z.string(),
  step: z.string().nullable().describe("The task's current step when the effect was claimed"),
  attempt: z.int().describe('How many times the effect has been claimed'),
  status: z.enum(EFFECT_STATUSES),
  result: z.string().nullable(),
  agent: z.string(),
  at: UtcTime,
});

export const Task = z.object({
  id: z.string(),
  version: z
    .int()
    .describe("The version of the task's checkpoint. Effects and approval decisions do not change it."),
  status: z.enum(TASK_STATUSES),
  owner: z.string(),
  goal: z.string(),
  sessionId: z.string().nullable(),
  schemaVersion: z.int(),
  currentStep: z.string().nullable(),
  completedSteps: z.array(z.string()),
  state: State,
  approval: z
    .object({
      description: z.string(),
      status: z.enum(['pending', 'granted', 'denied', 'expired']),
      expiresAt: UtcTime,
      decidedBy: z.string().nullable(),
    })
    .nullable(),
  effects: z.array(Effect),
  createdAt: UtcTime,
  updatedAt: UtcTime,
  expiresAt: UtcTime.nullable(),
  ...InTeam,
});
export type Task = z.infer<typeof Task>;

const Progress = {
  owner: Name.optional().describe(
    'The agent that may change the task. The first owner is the caller by default.',
  ),
  schemaVersion: Version.optional().describe(
    'Your own version number for the shape of `state`. It starts at 1 by default.',
  ),
  currentStep: Step.nullish(),
  completedSteps: listOf(Step, 0, LIMITS.taskSteps).optional(),
  state: State.optional(),
  approval: z
    .strictObject({ description: Words, ttlSeconds: TtlSeconds })
    .nullish()
    .describe('Requests an approval. Null clears the request.'),
};

export const CreateTaskRequest = z.strictObject({
  ...Where,
  sessionId: CallerId.optional(),
  goal: Words,
  ...Progress,
});
export type CreateTaskRequest = z.infer<typeof CreateTaskRequest>;

export const CheckpointRequest = z
  .strictObject({
    ...Where,
    version: Version.describe('The version that you last read or wrote'),
    goal: Words.optional(),
    status: z.enum(TASK_STATUSES).optional(),
    ...Progress,
    reconciled: z
      .boolean()
      .optional()
      .describe(
        "After a restore, confirms that you have checked the task's effects against the outside systems.",
      ),
  })
  .describe('A field that is left out keeps its value.');
export type CheckpointRequest = z.infer<typeof CheckpointRequest>;

export const ListTasksQuery = ReadQuery.extend({
  status: z.enum(TASK_STATUSES).optional(),
  owner: Name.optional(),
  sessionId: CallerId.optional(),
  ...Paging,
});
export type ListTasksQuery = z.infer<typeof ListTasksQuery>;

export const ApprovalRequest = z.strictObject({
  ...Where,
  version: Version.describe("The task's version when you read the request for approval"),
  granted: z.boolean(),
});
export type ApprovalRequest = z.infer<typeof ApprovalRequest>;

export const ClaimRequest = z.strictObject({ ...Where, key: EffectKey });
export type ClaimRequest = z.infer<typeof ClaimRequest>;

export const OutcomeRequest = ClaimRequest.extend({
  status: z
    .enum(['confirmed', 'failed'])
    .describe('`failed` means that the effect certainly did not happen, and lets it be claimed again.'),
  attempt: Version.optional().describe(
    'The `attempt` of the claim that you report on. The default is 1. It keeps a late `failed` from undoing a later claim.',
  ),
  result: Words.optional(),
});
export type OutcomeRequest = z.infer<typeof OutcomeRequest>;

export const ResumeRequest = z.strictObject({
  ...Where,
  schemaVersion: Version.default(1).describe(
    'The version of the shape of `state` that your code understands',
  ),
  reveal: Reveal,
});
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export const Obstacle = z.object({
  code: z.enum([
    'other_owner',
    'schema_mismatch',
    'closed',
    'restored',
    'approval_pending',
    'approval_denied',
    'approval_expired',
    'effect_unconfirmed',
    'effect_done',
  ]),
  detail: z.string(),
  effect: z.string().optional().describe("The effect's key"),
});
export type Obstacle = z.infer<typeof Obstacle>;

export const Resumption = z.object({
  task: Task,
  safeToResume: z.boolean().describe('True if nothing blocks the task from continuing.'),
  safeToRepeat: z
    .boolean()
    .describe(
      'True if the task is safe to resume and its current step has had no effect, so the step can be run from its start.',
    ),
  reasons: z.array(Obstacle),
});
export type Resumption = z.infer<typeof Resumption>;
