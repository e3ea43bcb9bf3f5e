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
    .describe('The memories, facts and tasks that it went by. The default revision is the present one.'),
  tools: listOf(
    z.strictObject({ name: ToolName, inputHash: Hash.optional(), outputHash: Hash.optional() }),
    0,
    LIMITS.decisionItems,
  ).optional(),
  outputHash: Hash.optional().describe('Of what the agent then said or did'),
});
export type DecisionRequest = z.infer<typeof DecisionRequest>;

const UsedRecord = z.object({
  id: z.string(),
  kind: z.string().nullable(),
  revision: z.int().nullable(),
  version: z.int().nullable().describe("A procedure's, a note's or a task's own"),
  hash: z.string().nullable().describe('SHA-256 of the sealed record at that revision, if it still stood'),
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
    .describe(
      'All that happened under the trace: each recall with the ids that it returned, and each write.',
    ),
  decisions: z.array(
    Decision.extend({
      used: z.array(
        UsedRecord.extend({
          recalled: z.boolean().describe('A read under this trace returned it.'),
          since: z
            .enum(['unchanged', 'changed', 'superseded', 'retracted', 'forgotten', 'unknown'])
            .describe('`unknown` when there was no such record as the decision was attached'),
        }),
      ),
    }),
  ),
});
export type Trace = z.infer<typeof Trace>;
