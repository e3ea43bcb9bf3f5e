import { z } from 'zod';
import { HashCursor, IdCursor, Name, Paging, Person, UtcTime } from '../common.js';
import { CaseFields, DryRun, Notice, Warnings } from './cases.js';

export const ErasureRequest = z.strictObject({
  ...Person,
  ...CaseFields,
  suppress: z
    .boolean()
    .optional()
    .describe('Refuses later writes for this user, until the suppression is lifted.'),
  dryRun: DryRun,
});
export type ErasureRequest = z.infer<typeof ErasureRequest>;

export const TenantErasureRequest = z.strictObject({ tenant: Name, ...CaseFields, dryRun: DryRun });
export type TenantErasureRequest = z.infer<typeof TenantErasureRequest>;

const Findings = z.object({
  notice: Notice,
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
  notice: Notice,
  id: z.string(),
  scope: z.enum(['user', 'team', 'tenant']).describe('A team is erased only as a part of its tenant.'),
  status: z.enum(['completed', 'pending', 'held']),
  reference: z.string().nullable(),
  requestedAt: UtcTime,
  dueAt: UtcTime.describe('One month after the request was received'),
  completedAt: UtcTime.nullable(),
  receipt: Receipt.nullable(),
  warnings: Warnings,
  progress: z
    .object({ keyDestroyed: z.boolean(), stores: StoreCounts })
    .optional()
    .describe("What each store still contains. Present only when a user's open erasure is read by its id."),
});
export type Erasure = z.infer<typeof Erasure>;

/** The payload of a receipt's JWS. */
export const SignedReceipt = z.object({
  version: z
    .literal([1, 2])
    .describe('2 if the receipt has a `notice`, which a reader of version 1 would not show.'),
  tenant: z.string(),
  ...Erasure.omit({ status: true, dueAt: true, receipt: true, warnings: true, progress: true }).shape,
  ...Findings.shape,
});
export type SignedReceipt = z.infer<typeof SignedReceipt>;

export const ErasurePreview = z.object({
  notice: Notice,
  status: z.literal('preview'),
  users: z.int(),
  held: z.int().describe('How many of those users are under a legal hold'),
  stores: StoreCounts,
  warnings: Warnings,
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
  cursor: IdCursor,
});
export type ListErasuresQuery = z.infer<typeof ListErasuresQuery>;

export const SuppressionsQuery = z.strictObject({ limit: Paging.limit, cursor: HashCursor });
export type SuppressionsQuery = z.infer<typeof SuppressionsQuery>;

export const Suppression = z.object({
  id: z.string().describe("A keyed hash of the user's id, which is not kept"),
  erasureId: z.string().nullable().describe('Null for a suppression from an earlier release'),
  reference: z.string().nullable(),
  since: UtcTime.nullable(),
});
export type Suppression = z.infer<typeof Suppression>;
