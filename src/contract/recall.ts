import { z } from 'zod';
import { INTENTS } from '../domain/intents.js';
import { DEFAULT_TOP_K, LIMITS } from '../domain/limits.js';
import { SIGNALS } from '../domain/signals.js';
import { CallerId, filledText, Name, RecordId, Reveal, Time, UserId, wholeNumber } from './common.js';
import { Fact } from './facts.js';
import { Memory, MemoryFilter } from './memories.js';

function isTimeZone(timeZone: string): boolean {
  try {
    return timeZone === 'UTC' || Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const RecallRequest = z.strictObject({
  userId: UserId,
  team: Name.optional().describe("Also searches this team's memory. `userId` is then optional."),
  query: filledText(LIMITS.queryLength),
  intent: z.enum(['auto', 'factual_recall', 'historical_context']).default('auto'),
  topK: wholeNumber(1, LIMITS.topK)
    .optional()
    .describe(
      `Caps \`facts\` and \`memories\` each, at ${DEFAULT_TOP_K} by default. If given, it caps \`context\` too.`,
    ),
  maxTokens: wholeNumber(1, LIMITS.maxTokens).default(1500).describe('Caps `context`, in model tokens.'),
  sessionId: CallerId.optional().describe("Adds this session's last messages as `session`."),
  profile: z.boolean().optional().describe('False leaves the standing profile out of `context`.'),
  filter: MemoryFilter.optional().describe(
    'Narrows the results. A fact passes if it matches, or if any memory that it came from matches.',
  ),
  minScore: z.number().min(0).max(1).optional(),
  asOf: Time.optional().describe('Answers with the facts that were true at this time.'),
  now: Time.optional().describe(
    'The time from which phrases such as "last week" are counted. It has no effect on expiry.',
  ),
  timeZone: z
    .string()
    .max(64)
    .refine(isTimeZone, 'must be an IANA time zone, such as Europe/Paris')
    .default('UTC'),
  explain: z
    .boolean()
    .optional()
    .describe("Adds what was masked, why the route was taken, and each signal's share of each score."),
  whyNot: RecordId.optional().describe(
    'The id of a memory or fact that you expected. The reply says why it is not in `context`.',
  ),
  reveal: Reveal,
});
export type RecallRequest = z.infer<typeof RecallRequest>;

const Revision = z
  .int()
  .describe('Increases whenever the record changes. A decision can cite the revision that it used.');

const RecalledFact = Fact.extend({ revision: Revision });

export const RecalledMemory = Memory.extend({
  revision: Revision,
  score: z.number().describe('From 0 to 1'),
  outdated: z.boolean().describe('True if a fact from this memory has since been superseded or retracted.'),
  explain: z
    .record(z.enum(SIGNALS), z.number())
    .optional()
    .describe("Each signal's share. The shares add up to `score`."),
});
export type RecalledMemory = z.infer<typeof RecalledMemory>;

export const WhyNot = z.object({
  id: z.string(),
  reason: z.enum([
    'recalled',
    'not_found',
    'expired',
    'deleted',
    'restricted',
    'not_current',
    'routed_past',
    'filtered',
    'not_indexed',
    'not_relevant',
    'below_min_score',
    'redundant',
    'ranked_low',
    'over_budget',
  ]),
  detail: z.string().describe('The reason and what to try, for people to read. The wording may change.'),
  rank: z.int().optional().describe("Its place, from 1, among the user's or the team's memories or facts"),
  score: z.number().optional(),
});
export type WhyNot = z.infer<typeof WhyNot>;

export const RecallReply = z.object({
  traceId: z.string(),
  route: z.object({
    intent: z.enum(INTENTS),
    confidence: z.number(),
    searched: z.array(z.enum(['graph', 'vector', 'keyword'])),
  }),
  explain: z
    .object({
      maskedQuery: z.string().describe('The query as an embedder would see it'),
      spans: z.array(z.object({ start: z.int(), end: z.int(), type: z.string(), token: z.string() })),
      odds: z.array(z.object({ intent: z.enum(INTENTS), confidence: z.number() })),
      reasons: z
        .array(z.string())
        .describe('Why the route was taken, for people to read. The wording may change.'),
    })
    .optional(),
  whyNot: WhyNot.optional(),
  facts: z.array(RecalledFact),
  memories: z.array(RecalledMemory),
  session: z.array(Memory),
  sessionSummary: z.string().optional().describe('The rolling summary of a long session'),
  context: z.string().describe('Ready for a prompt; empty when there is nothing to say.'),
  used: z.array(z.string()).describe('The id of each fact and memory in `context`.'),
  degraded: z
    .array(z.enum(['graph', 'vector', 'cache']))
    .describe('Stores that were down, behind or being rebuilt.'),
  restricted: z
    .literal(true)
    .optional()
    .describe("The user's processing is restricted, so their memory was not read."),
});
export type RecallReply = z.infer<typeof RecallReply>;
