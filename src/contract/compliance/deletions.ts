import { z } from 'zod';
import { LIMITS } from '../../domain/limits.js';
import { CallerId, Category, filledText, Person, Time, Where } from '../common.js';
import { Fact } from '../facts.js';
import { Memory } from '../memories.js';
import { CaseFields, CaseReceipt, DryRun, Notice, Warnings } from './cases.js';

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

const ONLY_FOR_ONE = ['userId', 'ref', 'team', 'sessionId', 'agent', 'tag', 'category'] as const;

export const DeletionRequest = z
  .strictObject({
    ...Where,
    ...Person,
    ...Selection,
    everywhere: z
      .boolean()
      .optional()
      .describe(
        'Deletes for every user and team of the tenant, either by `value` or by `after` and `before`.',
      ),
    ...CaseFields,
    dryRun: DryRun,
  })
  .refine((request) => request.everywhere || SELECTORS.some((name) => request[name] !== undefined), {
    error: `give at least one of ${SELECTORS.join(', ')}. POST /erasures erases a whole user`,
  })
  .refine(
    ({ after, before }) =>
      after === undefined || before === undefined || Date.parse(after) < Date.parse(before),
    {
      path: ['before'],
      error: 'must be later than "after"',
    },
  )
  .superRefine((request, context) => {
    if (!request.everywhere) return;
    if ((request.value ?? request.after ?? request.before) === undefined)
      context.addIssue({
        code: 'custom',
        path: ['everywhere'],
        message: 'needs "value", "after" or "before"',
      });
    const dates = request.value === undefined ? [] : (['after', 'before'] as const);
    const other = [...ONLY_FOR_ONE, ...dates].find((name) => request[name] !== undefined);
    const message = 'cannot be given here: "everywhere" takes either "value", or "after" and "before"';
    if (other) context.addIssue({ code: 'custom', path: [other], message });
  });
export type DeletionRequest = z.infer<typeof DeletionRequest>;

export const RetentionRequest = z.strictObject({ ...CaseFields, dryRun: DryRun });
export type RetentionRequest = z.infer<typeof RetentionRequest>;

export const Deletion = z.object({
  notice: Notice,
  id: z
    .string()
    .optional()
    .describe(
      'For `GET /deletions/{id}`. For one user or team, `id`, `reference` and `receipt` are absent from a dry run, and from a completed deletion with no `reference`.',
    ),
  status: z
    .enum(['completed', 'pending', 'held', 'preview'])
    .describe(
      'With `pending`, the purge waits for a store, or the work across a tenant goes on. With `held`, it waits for a legal hold or a restriction to be lifted.',
    ),
  memories: z.int(),
  facts: z.int(),
  others: z.int().describe('How many tasks, relays, decisions and rolling summaries'),
  tokens: z.array(z.string()).describe('The tokens that matched `value`'),
  ids: z.array(z.string()).describe(`The ids of the first ${LIMITS.pageSize} records`),
  spaces: z
    .int()
    .optional()
    .describe('Across a tenant: how many users and teams have matching records or values'),
  waiting: z
    .int()
    .optional()
    .describe(
      'In a dry run across a tenant: how many of them are held or restricted, and would delay the receipt',
    ),
  waitingFor: z
    .array(z.string())
    .optional()
    .describe('With `held`: the refs of the first users who are held or restricted'),
  shortened: z.int().optional().describe('When retention is applied: how many records got an earlier expiry'),
  reference: z.string().nullable().optional(),
  receipt: CaseReceipt.nullable().optional().describe('Null until the deletion has completed'),
  warnings: Warnings,
});
export type Deletion = z.infer<typeof Deletion>;

export const Dependents = z.object({
  memories: z.array(Memory).describe('The summaries and insights that would go with the record'),
  facts: z.array(Fact).describe('The facts that have no other source'),
  others: z.int().describe('How many further records would go, such as relays'),
});
export type Dependents = z.infer<typeof Dependents>;
