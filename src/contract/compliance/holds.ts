import { z } from 'zod';
import { Name, UserId, UtcTime } from '../common.js';
import { Reference } from './erasures.js';

export const HoldRequest = z.strictObject({ userId: UserId, reference: Reference });
export type HoldRequest = z.infer<typeof HoldRequest>;

export const Hold = z.object({ id: z.string(), reference: z.string().nullable(), placedAt: UtcTime });
export type Hold = z.infer<typeof Hold>;

export const TenantQuery = z.strictObject({
  tenant: Name.optional().describe(
    'Lets the root key name a tenant. A tenant that is being erased has no API keys of its own left.',
  ),
});

export const HoldsQuery = TenantQuery.extend({ userId: UserId });
