import { z } from 'zod';
import { AUDIT_ACTIONS } from '../../domain/audit-actions.js';
import { Name, Paging, Person, Time, TraceId, UtcTime } from '../common.js';

const ACTION = `(?:${AUDIT_ACTIONS.join('|').replaceAll('.', '\\.')})`;
const ACTION_LIST = new RegExp(`^${ACTION}(?:,${ACTION}){0,${AUDIT_ACTIONS.length}}$`);

export const AuditFilter = z.strictObject({
  ...Person,
  space: z
    .uuid('must be the `space` of an entry')
    .optional()
    .describe('Finds the entries of a user who has been erased.'),
  agent: Name.optional(),
  action: z.enum(AUDIT_ACTIONS).optional(),
  actions: z
    .string()
    .regex(ACTION_LIST, 'must be actions with commas between them, such as reveal,export')
    .optional()
    .describe('Entries with any of these actions. `reveal,export` finds who saw personal values.'),
  traceId: TraceId.optional(),
  after: Time.optional(),
  before: Time.optional(),
});
export type AuditFilter = z.infer<typeof AuditFilter>;

export const AuditExportQuery = AuditFilter.extend({ format: z.enum(['jsonl', 'csv']).default('jsonl') });
export type AuditExportQuery = z.infer<typeof AuditExportQuery>;

export const AuditQuery = AuditFilter.extend({
  order: z
    .enum(['oldest', 'newest'])
    .optional()
    .describe('Which entries come first. The default is `oldest`.'),
  ...Paging,
});
export type AuditQuery = z.infer<typeof AuditQuery>;

export const AuditEntry = z.object({
  seq: z.int(),
  at: UtcTime,
  action: z.enum(AUDIT_ACTIONS),
  agent: z.string(),
  credential: z.string(),
  space: z.string().nullable().describe("The random id of the user's memory"),
  ids: z.array(z.string()),
  traceId: z.string(),
  hash: z.string(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditCheckpoint = z.object({
  seq: z.int(),
  hash: z.string(),
  jws: z
    .string()
    .describe('The signed checkpoint. Store it outside memveil, for `memveil audit verify --checkpoints`.'),
});
export type AuditCheckpoint = z.infer<typeof AuditCheckpoint>;

export const ChainState = z.object({
  agedOut: z.int().describe('How many old entries have aged out'),
  verified: z.int().describe('How many of the remaining entries were verified'),
  brokenAt: z.int().nullable().describe('The `seq` of the first entry that cannot be trusted'),
  fault: z.string().nullable(),
  head: z.string().describe('The hash of the last verified entry'),
});
export type ChainState = z.infer<typeof ChainState>;
