import { z } from 'zod';
import { AUDIT_ACTIONS } from '../domain/audit.js';
import { CallerId, Name, Paging, Time, UtcTime } from './common.js';

export const AuditQuery = z.strictObject({
  userId: CallerId.optional(),
  agent: Name.optional(),
  action: z.enum(AUDIT_ACTIONS).optional(),
  traceId: z
    .string()
    .regex(/^[0-9a-f]{32}$/, 'must be 32 hex digits')
    .optional(),
  after: Time.optional(),
  before: Time.optional(),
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
