import { z } from 'zod';
import { SPECIAL_CATEGORIES } from '../domain/categories.js';
import { DAY } from '../platform/time.js';
import type { Policy } from './policy.js';
import { Days } from './retention.js';

const Limits = z.strictObject({
  days: Days.optional(),
  remote: z.stringbool('must be true or false').optional(),
});

const Rule = z.union(
  [z.enum(['keep', 'refuse']), Limits],
  'must be keep, refuse, or like {days: 30, remote: false}',
);

export const CategoryRules = z.partialRecord(z.enum(['all', ...SPECIAL_CATEGORIES]), Rule);
type CategoryRules = z.infer<typeof CategoryRules>;

/** A category takes its rule from the last layer that has a rule for that category or for `all`. */
export function compileCategories(layers: readonly CategoryRules[]): Policy['categories'] {
  return new Map(
    SPECIAL_CATEGORIES.flatMap((category) => {
      const rule = layers.flatMap((rules) => rules[category] ?? rules.all ?? []).at(-1) ?? 'keep';
      if (rule === 'keep') return [];
      const { days = Infinity, remote = true } = rule === 'refuse' ? { remote: false } : rule;
      return [[category, { refused: rule === 'refuse', lifetime: Math.round(days * DAY), remote }]];
    }),
  );
}
