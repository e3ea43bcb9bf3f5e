import { z } from 'zod';
import { LIMITS } from '../../domain/limits.js';
import { CallerId, Category, filledText, Time, Where } from '../common.js';
import { DryRun } from './erasures.js';

const Selection = {
  sessionId: CallerId.optional(),
  after: Time.optional().describe('Only records whose `at` is this time or later'),
  before: Time.optional().describe('Only records whose `at` is before this time'),
  agent: CallerId.optional(),
  tag: CallerId.optional(),
  category: Category.optional().describe('A special category of personal data'),
  value: filledText(LIMITS.factValueLength)
    .optional()
    .describe("A value in the user's vault, in any spelling, or its token"),
};

export const SELECTORS = Object.keys(Selection) as (keyof typeof Selection)[];

export const DeletionRequest = z
  .strictObject({ ...Where, ...Selection, dryRun: DryRun })
  .refine((request) => SELECTORS.some((name) => request[name] !== undefined), {
    error: `give at least one of ${SELECTORS.join(', ')}. POST /erasures erases a whole user`,
  })
  .refine(
    ({ after, before }) =>
      after === undefined || before === undefined || Date.parse(after) < Date.parse(before),
    {
      path: ['before'],
      error: 'must be later than "after"',
    },
  );
export type DeletionRequest = z.infer<typeof DeletionRequest>;

export const Deletion = z.object({
  status: z
    .enum(['completed', 'pending', 'held', 'preview'])
    .describe(
      'With `pending` or `held`, the records are already hidden. Their purge waits for a store (`pending`) or for a legal hold to be lifted (`held`).',
    ),
  memories: z.int(),
  facts: z.int(),
  others: z.int().describe('How many tasks, relays, decisions and rolling summaries'),
  tokens: z.array(z.string()).describe('The tokens that matched `value`'),
  ids: z.array(z.string()).describe(`The ids of the first ${LIMITS.pageSize} records`),
});
export type Deletion = z.infer<typeof Deletion>;
