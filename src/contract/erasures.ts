import { z } from 'zod';
import { CallerId, UserId, UtcTime } from './common.js';

export const ErasureRequest = z.strictObject({
  userId: UserId,
  reference: CallerId.optional().describe(
    'Your own case number. It is kept, and signed into the receipt: put nothing personal in it.',
  ),
  suppress: z.boolean().optional().describe('Refuse later writes for this user, until lifted.'),
});
export type ErasureRequest = z.infer<typeof ErasureRequest>;

export const StoreCount = z.object({
  store: z.string(),
  adapter: z.string(),
  deleted: z.int(),
  remaining: z.int().describe('What the store answered when it was asked afterwards'),
});
export type StoreCount = z.infer<typeof StoreCount>;

export const Receipt = z.object({
  keyDestroyed: z.boolean().describe('False only for an unknown user, who had no key.'),
  stores: z.array(StoreCount),
  jws: z.string().describe('The receipt as a compact EdDSA JWS'),
});
export type Receipt = z.infer<typeof Receipt>;

export const Erasure = z.object({
  id: z.string(),
  status: z.enum(['completed', 'pending']),
  reference: z.string().nullable(),
  requestedAt: UtcTime,
  completedAt: UtcTime.nullable(),
  receipt: Receipt.nullable(),
});
export type Erasure = z.infer<typeof Erasure>;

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
