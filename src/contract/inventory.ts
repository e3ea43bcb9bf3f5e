import { z } from 'zod';

export const Inventory = z.object({
  state: z.enum(['unknown', 'stored', 'being_erased']),
  suppressed: z.boolean(),
  values: z
    .array(z.object({ type: z.string(), count: z.int() }))
    .describe('The kinds of personal data in the vault'),
  teams: z.array(z.string()).describe("Those of the caller's teams that hold records about the user"),
});
export type Inventory = z.infer<typeof Inventory>;
