import { z } from 'zod';
import { CASE_KINDS } from '../../domain/cases.js';
import { CallerId, IdCursor, Paging, UtcTime } from '../common.js';
import { CaseReceipt, Notice } from './cases.js';
import { Receipt } from './erasures.js';

export const ListRequestsQuery = z.strictObject({
  reference: CallerId.optional().describe('Letter case and surrounding spaces do not matter.'),
  kind: z.enum(CASE_KINDS).optional(),
  status: z
    .enum(['open', 'overdue', 'completed'])
    .optional()
    .describe('`overdue` is open and past its due date.'),
  limit: Paging.limit,
  cursor: IdCursor,
});
export type ListRequestsQuery = z.infer<typeof ListRequestsQuery>;

export const PrivacyRequest = z.object({
  notice: Notice,
  id: z.string(),
  kind: z.enum(CASE_KINDS),
  status: z.enum(['completed', 'pending', 'held']),
  reference: z.string().nullable(),
  ref: z
    .string()
    .nullable()
    .describe(
      'The user whom the request is about. After an erasure, it still finds their audit entries as `space`.',
    ),
  receivedAt: UtcTime,
  requestedAt: UtcTime,
  dueAt: UtcTime.describe('One month after `receivedAt`'),
  completedAt: UtcTime.nullable(),
  overdue: z.boolean().describe('The request completed after `dueAt`, or is still open after it.'),
});
export type PrivacyRequest = z.infer<typeof PrivacyRequest>;

export const RequestWithReceipt = PrivacyRequest.extend({
  receipt: z.union([Receipt, CaseReceipt]).nullable(),
});
export type RequestWithReceipt = z.infer<typeof RequestWithReceipt>;

export const SummaryQuery = z.strictObject({
  month: z
    .string()
    .regex(/^2\d{3}-(?:0[1-9]|1[0-2])$/, 'must be a month such as 2026-06')
    .optional()
    .describe('A calendar month in UTC. The default is each of the last twelve.'),
  format: z.enum(['json', 'csv']).default('json'),
});
export type SummaryQuery = z.infer<typeof SummaryQuery>;

export const MonthSummary = z.object({
  month: z.string(),
  requests: z
    .int()
    .describe('How many requests were received in the month. The next five fields are about these.'),
  kinds: z.record(z.enum(CASE_KINDS), z.int()),
  open: z.int(),
  overdue: z.int().describe('Completed late, or still open past the due date'),
  medianHours: z.number().nullable().describe('From receipt to completion'),
  longestHours: z.number().nullable(),
  reveals: z.int().describe('How many calls showed personal values, apart from exports'),
  expiries: z.int().describe('How many expired records were purged'),
});
export type MonthSummary = z.infer<typeof MonthSummary>;

export const Summary = z.object({ months: z.array(MonthSummary) });
export type Summary = z.infer<typeof Summary>;
