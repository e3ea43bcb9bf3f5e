import { z } from 'zod';

export const Liveness = z.object({ status: z.literal('ok') });

export const Readiness = z.object({
  status: z.enum(['ready', 'degraded', 'unavailable']),
  degraded: z.array(z.string()),
  parts: z.array(
    z.object({
      name: z.string(),
      using: z.string(),
      state: z.enum(['up', 'behind', 'down', 'off']),
      fix: z.string().nullable().describe('What is wrong, and what to do about it'),
    }),
  ),
});
export type Readiness = z.infer<typeof Readiness>;
