import { z } from 'zod';
import { INTENTS } from '../domain/intents.js';
import { OVERVIEW_DAYS } from '../domain/retention.js';

const Day = z.iso.date().describe('A day in UTC');

export const Overview = z.object({
  users: z.int(),
  records: z
    .array(z.object({ kind: z.string(), count: z.int() }))
    .describe('The live records of each kind, the most first'),
  expiring: z
    .array(z.object({ day: Day, count: z.int() }))
    .describe(`How many records expire on each of ${OVERVIEW_DAYS} days, from today on`),
  recalls: z
    .array(z.object({ day: Day, routes: z.record(z.enum(INTENTS), z.int()) }))
    .describe(`How many recalls took each route on each of ${OVERVIEW_DAYS} days, up to today`),
});
export type Overview = z.infer<typeof Overview>;
