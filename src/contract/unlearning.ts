import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { filledText, Pending, Where } from './common.js';

export const UnlearnRequest = z
  .strictObject({
    ...Where,
    everywhere: z
      .boolean()
      .optional()
      .describe('For every user and team of the tenant, now and later. Needs the scope `admin`.'),
    value: filledText(LIMITS.idLength).describe(
      'The value as it was written. For one user or team, its token also works.',
    ),
    undo: z.boolean().optional().describe('Masks the value again.'),
    dryRun: z.boolean().optional().describe('Only counts what would change.'),
  })
  .refine(({ everywhere, userId, team }) => !everywhere || (userId ?? team) === undefined, {
    path: ['everywhere'],
    error: 'cannot be given with "userId" or "team"',
  })
  .refine(({ userId, team }) => userId === undefined || team === undefined, {
    path: ['team'],
    error: 'cannot be given with "userId"',
  })
  .refine(({ value }) => /[\p{L}\p{N}]/u.test(value), {
    path: ['value'],
    error: 'must hold a letter or a digit',
  });
export type UnlearnRequest = z.infer<typeof UnlearnRequest>;

export const Unlearnt = z.object({
  spaces: z.int().describe('How many users and teams had the value'),
  records: z.int().describe('How many of their records read differently now'),
  pending: Pending,
});
export type Unlearnt = z.infer<typeof Unlearnt>;
