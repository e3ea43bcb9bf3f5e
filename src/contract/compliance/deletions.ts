import { z } from 'zod';
import { LIMITS } from '../../domain/limits.js';
import { CallerId, Category, filledText, Time, Where } from '../common.js';
import { DryRun } from './erasures.js';

const Selection = {
  sessionId: CallerId.optional(),
  after: Time.optional().describe('On `at`, inclusive'),
  before: Time.optional().describe('On `at`, exclusive'),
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
      'With `pending` and `held` the records are hidden, and their purge waits for a store or a legal hold.',
    ),
  memories: z.int(),
  facts: z.int(),
  others: z.int().describe('Tasks, relays, decisions and rolling summaries'),
  tokens: z.array(z.string()).describe('The tokens that `value` was found to mean'),
  ids: z.array(z.string()).describe(`The first ${LIMITS.pageSize} of the records`),
});
export type Deletion = z.infer<typeof Deletion>;
