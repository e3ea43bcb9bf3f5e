import { z } from 'zod';
import { Category } from '../common.js';

export const Inventory = z.object({
  state: z.enum(['unknown', 'stored', 'being_erased']),
  suppressed: z.boolean(),
  restricted: z.literal(true).optional().describe("Present while the user's processing is restricted"),
  values: z
    .array(z.object({ type: z.string(), count: z.int() }))
    .describe('The kinds of personal data in the vault'),
  categories: z
    .array(z.object({ category: Category, count: z.int() }))
    .describe('The special categories, each with its number of memories and facts'),
  teams: z.array(z.string()).describe("The caller's teams that have records about the user"),
});
export type Inventory = z.infer<typeof Inventory>;
