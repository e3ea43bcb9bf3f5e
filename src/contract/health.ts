import { z } from 'zod';
import { UtcTime } from './common.js';

export const Liveness = z.object({ status: z.literal('ok') });

const Part = z.object({
  name: z.string(),
  using: z.string(),
  state: z.enum(['up', 'behind', 'down', 'off']),
  fix: z.string().nullable().describe('What is wrong, and what to do about it'),
  since: UtcTime.optional().describe('When the fault began, or when this server first noticed it'),
});
export type Part = z.infer<typeof Part>;

export const Readiness = z.object({
  status: z.enum(['ready', 'degraded', 'unavailable']),
  degraded: z.array(z.string()),
  parts: z.array(Part),
});
export type Readiness = z.infer<typeof Readiness>;

const Backlog = z.object({
  count: z.int().nullable().describe('The count covers all tenants, so it is null except for the root key.'),
  since: UtcTime.nullable().describe('When the oldest item began to wait. Null when nothing waits.'),
});

export const Status = z.object({
  jobs: z.array(Part).describe('The sweeper, the erasures under way, and the LLM if there is one'),
  outbox: z.array(Backlog.extend({ target: z.string() })),
  sweeper: Backlog.extend({ lastRunAt: UtcTime.nullable() }),
});
export type Status = z.infer<typeof Status>;
