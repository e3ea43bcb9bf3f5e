import { z } from 'zod';
import { CallerId, Name, Paging, UserId, UtcTime } from '../common.js';

export const Reference = CallerId.optional().describe(
  'Your own case number. It outlives the erasure and is signed into the receipt, so put nothing personal in it.',
);

export const DryRun = z.boolean().optional().describe('Only shows what would be removed.');

export const ErasureRequest = z.strictObject({
  userId: UserId,
  reference: Reference,
  suppress: z
    .boolean()
    .optional()
    .describe('Refuses later writes for this user, until the suppression is lifted.'),
  dryRun: DryRun,
});
export type ErasureRequest = z.infer<typeof ErasureRequest>;

export const TenantErasureRequest = z.strictObject({ tenant: Name, reference: Reference, dryRun: DryRun });
export type TenantErasureRequest = z.infer<typeof TenantErasureRequest>;

const Findings = z.object({
  users: z.int().describe('How many users were erased: 0 for an unknown one.'),
  keyDestroyed: z.boolean().describe('False only when there was no user, and so no key.'),
  keyCheck: z.string(),
  stores: z.array(
    z.object({
      store: z.string(),
      adapter: z.string(),
      deleted: z.int(),
      remaining: z.int().describe('How many entries the store still had after the purge'),
      check: z.string().describe('How the entries were counted, before and after the purge'),
    }),
  ),
});

export const Receipt = Findings.extend({ jws: z.string().describe('The receipt as a compact EdDSA JWS') });
export type Receipt = z.infer<typeof Receipt>;

const StoreCounts = z.array(
  z.object({
    store: z.string(),
    adapter: z.string(),
    count: z.int().nullable().describe('Null while the store is down'),
  }),
);

export const Erasure = z.object({
  id: z.string(),
  scope: z.enum(['user', 'team', 'tenant']).describe('A team is erased only as a part of its tenant.'),
  status: z.enum(['completed', 'pending', 'held']),
  reference: z.string().nullable(),
  requestedAt: UtcTime,
  completedAt: UtcTime.nullable(),
  receipt: Receipt.nullable(),
  progress: z
    .object({ keyDestroyed: z.boolean(), stores: StoreCounts })
    .optional()
    .describe("What each store still contains. Present only when a user's open erasure is read by its id."),
});
export type Erasure = z.infer<typeof Erasure>;

/** The payload of a receipt's JWS. */
export const SignedReceipt = z.object({
  version: z.literal(1),
  tenant: z.string(),
  ...Erasure.omit({ status: true, receipt: true, progress: true }).shape,
  ...Findings.shape,
});
export type SignedReceipt = z.infer<typeof SignedReceipt>;

export const ErasurePreview = z.object({
  status: z.literal('preview'),
  users: z.int(),
  held: z.int().describe('How many of those users are under a legal hold'),
  stores: StoreCounts,
});
export type ErasurePreview = z.infer<typeof ErasurePreview>;

export const Jwks = z.object({
  keys: z.array(
    z.object({
      kty: z.string(),
      crv: z.string(),
      x: z.string(),
      kid: z.string(),
      alg: z.string(),
      use: z.string(),
    }),
  ),
});

export const ListErasuresQuery = z.strictObject({
  status: z
    .enum(['open', 'completed'])
    .default('open')
    .describe('Open erasures are listed oldest first, and completed erasures newest first.'),
  limit: Paging.limit,
  cursor: z.guid('must be the nextCursor of an earlier page').optional(),
});
export type ListErasuresQuery = z.infer<typeof ListErasuresQuery>;
