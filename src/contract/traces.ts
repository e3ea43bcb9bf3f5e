import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { DECISION_MODES } from '../domain/work.js';
import { listOf, RecordId, ToolName, TraceId, UtcTime, Where, wholeNumber } from './common.js';
import { AuditEntry } from './compliance/audit.js';

const Hash = z.string().regex(/^[0-9a-f]{32,128}$/, 'must be a hash in lower-case hex, such as SHA-256');

export const TraceParams = z.object({ id: TraceId });

export const DecisionRequest = z.strictObject({
  ...Where,
  mode: z.enum(DECISION_MODES),
  used: listOf(
    z.union(
      [
        RecordId,
        z.strictObject({ id: RecordId, revision: wholeNumber(1, Number.MAX_SAFE_INTEGER).optional() }),
      ],
      'must be an id, or {id, revision}',
    ),
    0,
    LIMITS.decisionItems,
  )
    .optional()
    .describe(
      'The memories, facts and tasks that the agent relied on. `revision` defaults to the current one.',
    ),
  tools: listOf(
    z.strictObject({ name: ToolName, inputHash: Hash.optional(), outputHash: Hash.optional() }),
    0,
    LIMITS.decisionItems,
  ).optional(),
  outputHash: Hash.optional().describe('A hash of what the agent then said or did'),
});
export type DecisionRequest = z.infer<typeof DecisionRequest>;

const UsedRecord = z.object({
  id: z.string(),
  kind: z.string().nullable(),
  revision: z.int().nullable(),
  version: z.int().nullable().describe("The record's own version, for a procedure, a note or a task"),
  hash: z
    .string()
    .nullable()
    .describe('SHA-256 of the sealed record, if the record was still at that revision'),
});

export const Decision = z.object({
  id: z.string(),
  agent: z.string(),
  at: UtcTime,
  mode: z.enum(DECISION_MODES),
  used: z.array(UsedRecord),
  tools: z.array(
    z.object({ name: z.string(), inputHash: z.string().nullable(), outputHash: z.string().nullable() }),
  ),
  outputHash: z.string().nullable(),
});
export type Decision = z.infer<typeof Decision>;

export const Trace = z.object({
  traceId: z.string(),
  steps: z
    .array(AuditEntry)
    .describe("The trace's audit entries: each recall with the ids that it returned, and each write."),
  decisions: z.array(
    Decision.extend({
      used: z.array(
        UsedRecord.extend({
          recalled: z.boolean().describe('True if a read in this trace returned the record.'),
          since: z
            .enum(['unchanged', 'changed', 'superseded', 'retracted', 'forgotten', 'unknown'])
            .describe(
              'What has happened to the record since the decision. `unknown` means that no such record existed then.',
            ),
        }),
      ),
    }),
  ),
});
export type Trace = z.infer<typeof Trace>;
