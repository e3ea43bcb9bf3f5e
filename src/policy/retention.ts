import { z } from 'zod';
import { MEMORY_RETENTIONS } from '../domain/retention.js';
import { DAY } from '../platform/time.js';
import { DEFAULT_POLICY, type Policy } from './policy.js';

const NOT_DAYS = 'must be a number of days from 0.01 to 36500, such as 30 or 0.5';

/** Three decimals are refused, because "1.000" means a thousand in some locales. */
export const Days = z
  .string(NOT_DAYS)
  .regex(/^\d{1,5}(?:\.\d{1,2})?$/, NOT_DAYS)
  .transform(Number)
  .pipe(z.number().min(0.01, NOT_DAYS).max(36_500, NOT_DAYS));

const Lifetime = z.strictObject(
  { days: Days.optional() },
  { error: ({ code }) => (code === 'invalid_type' ? 'must be like {days: 30}' : undefined) },
);
const MemoryLifetime = Lifetime.extend({ summary: z.stringbool('must be true or false').optional() });

export const RetentionRules = z
  .strictObject({
    transient: MemoryLifetime,
    episode: MemoryLifetime,
    decision: MemoryLifetime,
    fact: Lifetime,
    task: Lifetime,
    audit: Lifetime,
  })
  .partial();
type RetentionRules = z.infer<typeof RetentionRules>;

/** Later layers override earlier ones. */
export function compileRetention(
  layers: readonly RetentionRules[],
): Pick<Policy, 'lifetimes' | 'summarised'> {
  const lifetimes = { ...DEFAULT_POLICY.lifetimes };
  const summarised = new Set(DEFAULT_POLICY.summarised);
  for (const rules of layers) {
    for (const name of RetentionRules.keyof().options) {
      const days = rules[name]?.days;
      if (days !== undefined) lifetimes[name] = Math.round(days * DAY);
    }
    for (const name of MEMORY_RETENTIONS) {
      if (rules[name]?.summary === true) summarised.add(name);
      if (rules[name]?.summary === false) summarised.delete(name);
    }
  }
  return { lifetimes, summarised };
}
