/** The fields that all privacy requests share. */
import { z } from 'zod';
import { CallerId, Time, UtcTime } from '../common.js';

export const Reference = CallerId.optional().describe(
  'Your own case number. It outlives the erasure and is signed into the receipt, so put nothing personal in it.',
);

export const CaseFields = {
  reference: Reference,
  receivedAt: Time.optional().describe(
    "When the person's request reached you. It is due one month later. The default is now.",
  ),
};
export type CaseFields = z.infer<z.ZodObject<typeof CaseFields>>;

export const DryRun = z.boolean().optional().describe('Only shows what would be removed.');

export const Notice = z
  .string()
  .optional()
  .describe('Present only when the request matched nobody. It says so, and what to try next.');

export const Warning = z.object({
  code: z.enum(['personal_reference', 'value_is_user_id', 'similar_values']),
  message: z.string(),
});
export type Warning = z.infer<typeof Warning>;

export const Warnings = z.array(Warning).optional().describe('Present only when there are any.');

const Findings = z.object({
  notice: Notice,
  done: z.string().describe('What was done, in one sentence'),
  left: z.array(z.string()).optional().describe('What a deletion by value came across, and did not delete'),
  counts: z.record(z.string(), z.int()),
  check: z.string().optional().describe('What was checked afterwards'),
  sha256: z.string().optional().describe('For an export or a report: the hash of the file'),
});
export type CaseFindings = z.infer<typeof Findings>;

export const CaseReceipt = Findings.extend({
  jws: z.string().describe('The receipt as a compact EdDSA JWS'),
});
export type CaseReceipt = z.infer<typeof CaseReceipt>;

/** The payload of the JWS in the receipt of any request but an erasure or a merge. */
export const SignedCaseReceipt = Findings.extend({
  version: z.literal(1),
  id: z.string(),
  tenant: z.string(),
  kind: z.string(),
  reference: z.string().nullable(),
  receivedAt: UtcTime,
  requestedAt: UtcTime,
  completedAt: UtcTime,
});
export type SignedCaseReceipt = z.infer<typeof SignedCaseReceipt>;
