import { z } from 'zod';
import { Name, Person, QueryFlag, UtcTime } from '../common.js';
import { Reference, Warnings } from './cases.js';

export const HoldRequest = z.strictObject({ ...Person, reference: Reference });
export type HoldRequest = z.infer<typeof HoldRequest>;

export const Hold = z.object({ id: z.string(), reference: z.string().nullable(), placedAt: UtcTime });
export type Hold = z.infer<typeof Hold>;

export const PlacedHold = Hold.extend({ warnings: Warnings });
export type PlacedHold = z.infer<typeof PlacedHold>;

export const ListedHold = Hold.extend({
  userId: z.string().nullable().optional().describe('Null where the id is not known'),
  ref: z.string().nullable().optional().describe('Null while the user has no memory'),
});
export type ListedHold = z.infer<typeof ListedHold>;

export const TenantQuery = z.strictObject({
  tenant: Name.optional().describe(
    'Lets the root key name a tenant. A tenant that is being erased has no API keys of its own left.',
  ),
});

export const HoldsQuery = TenantQuery.extend({
  ...Person,
  withUsers: QueryFlag.describe("Adds each hold's `userId` and `ref`."),
});
export type HoldsQuery = z.infer<typeof HoldsQuery>;
