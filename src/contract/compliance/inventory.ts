import { z } from 'zod';
import { Category } from '../common.js';

const FOR_COMPLIANCE = 'Present for a credential with `erase` or `pii:export`, if the user is known.';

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
  held: z.boolean().optional().describe(`Whether a legal hold stands. ${FOR_COMPLIANCE}`),
  records: z
    .object({
      readable: z.int().describe('Memories, facts and tasks that the caller can list'),
      private: z.int().describe('Private to another agent'),
      otherTeams: z.int().describe('In teams that the caller may not read'),
      proposed: z.int().describe("Awaiting a team's review"),
      work: z.int().describe('Relays, decisions and rolling summaries'),
      kept: z.int().describe('Deleted or expired, and kept by a hold or a restriction'),
    })
    .optional()
    .describe(`Every record of the export, counted once. ${FOR_COMPLIANCE}`),
});
export type Inventory = z.infer<typeof Inventory>;
