import { z } from 'zod';
import { listOf, Name } from '../contract/common.js';
import { CONFLICT_RULES } from '../domain/records.js';
import { HOUR } from '../platform/time.js';
import type { Policy } from './policy.js';

function count(max: number): z.ZodType<number, string> {
  const error = `must be a whole number from 1 to ${max}`;
  return z
    .string(error)
    .regex(/^\d+$/, error)
    .transform(Number)
    .pipe(z.number().min(1, error).max(max, error));
}

const TeamRules = z
  .strictObject({ conflicts: z.enum(CONFLICT_RULES), trusted: listOf(Name, 1, 100).optional() })
  .refine(({ conflicts, trusted }) => (conflicts === 'trusted_agent') === (trusted !== undefined), {
    path: ['trusted'],
    error: 'must be given with "conflicts: trusted_agent", and only then',
  });

export const TeamworkRules = z.strictObject({
  teams: z.record(Name, TeamRules).optional(),
  consolidation: z
    .strictObject({ afterEpisodes: count(1_000_000).optional(), everyHours: count(100_000).optional() })
    .optional(),
});

/** Later layers override earlier ones. */
export function compileTeamwork(
  layers: readonly z.infer<typeof TeamworkRules>[],
): Pick<Policy, 'conflicts' | 'consolidation'> {
  const teams = layers.flatMap((rules) => Object.entries(rules.teams ?? {}));
  const { afterEpisodes, everyHours } = layers.findLast((rules) => rules.consolidation)?.consolidation ?? {};
  return {
    conflicts: new Map(
      teams.map(([name, { conflicts, trusted = [] }]) => [name, { rule: conflicts, trusted }]),
    ),
    consolidation: { afterEpisodes, every: everyHours === undefined ? undefined : everyHours * HOUR },
  };
}
