import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { CONFLICT_RULES } from '../domain/records.js';
import {
  CallerId,
  Categories,
  filledText,
  InTeam,
  isNotPrivateInTeam,
  listOf,
  NOT_PRIVATE_IN_TEAM,
  Paging,
  Pending,
  Private,
  QueryFlag,
  Time,
  TtlSeconds,
  UtcTime,
  Where,
} from './common.js';

export const Fact = z.object({
  id: z.string(),
  subject: z.string(),
  predicate: z.string(),
  value: z.string(),
  status: z.enum(['current', 'scheduled', 'superseded', 'retracted', 'proposed', 'disputed']),
  validFrom: UtcTime,
  validUntil: UtcTime.nullable(),
  confirmedAt: UtcTime,
  expiresAt: UtcTime.nullable(),
  confidence: z.number(),
  supersedes: z.string().nullable(),
  authoritative: z.boolean(),
  retraction: z.object({ reason: z.string(), at: UtcTime }).nullable(),
  agent: z.string(),
  sources: z.array(z.object({ memoryId: z.string(), sourceId: z.string().nullable() })),
  categories: Categories,
  ...InTeam,
  private: z.boolean().optional(),
  disputedWith: z.array(z.string()).optional().describe('The ids of the facts that contradict this fact'),
  resolution: z
    .object({
      winner: z.string(),
      rule: z.enum(CONFLICT_RULES),
      agent: z.string().nullable().describe('The agent that decided, when `rule` is `manual`'),
      reason: z.string().nullable(),
      at: UtcTime,
    })
    .optional()
    .describe("How this fact's last dispute ended"),
});
export type Fact = z.infer<typeof Fact>;

const Source = z.union(
  [
    CallerId.describe("A memory's id"),
    z.strictObject({ memoryId: CallerId, sourceId: CallerId.nullish() }),
    z.strictObject({ sourceId: CallerId, sessionId: CallerId.optional() }),
  ],
  "must be a memory's id, {memoryId}, or {sourceId, sessionId}",
);

export const StatedFact = z.strictObject({
  subject: CallerId.optional().describe(
    'The default is "user". In a team, with no `userId`, the default is "team".',
  ),
  predicate: filledText(LIMITS.predicateLength).regex(/[\p{L}\p{N}]/u, 'must hold a letter or a digit'),
  value: z.union(
    [
      filledText(LIMITS.factValueLength),
      z
        .number()
        .refine(
          (value) => Math.abs(value) <= Number.MAX_SAFE_INTEGER,
          'is too large to keep exactly; send it as a string',
        ),
      z.boolean(),
    ],
    'must be a string, a number or a boolean',
  ),
  validFrom: Time.optional().describe(
    'When the fact became true. The default is now. A fact with a future time is `scheduled` until then.',
  ),
  ttlSeconds: TtlSeconds.optional(),
  sources: listOf(Source, 0, LIMITS.factSources).optional(),
  confidence: z.number().min(0).max(1).optional(),
  authoritative: z
    .boolean()
    .optional()
    .describe('Marks a fact from a system of record. Only another authoritative fact can supersede it.'),
});
export type StatedFact = z.infer<typeof StatedFact>;

export const StateFactsRequest = z
  .strictObject({
    ...Where,
    private: Private,
    facts: listOf(StatedFact, 1, LIMITS.facts),
  })
  .refine(isNotPrivateInTeam, NOT_PRIVATE_IN_TEAM);
export type StateFactsRequest = z.infer<typeof StateFactsRequest>;

export const StateFactsReply = z.object({ facts: z.array(Fact), pending: Pending });
export type StateFactsReply = z.infer<typeof StateFactsReply>;

export const RetractRequest = z.strictObject({ ...Where, reason: filledText(LIMITS.factValueLength) });
export type RetractRequest = z.infer<typeof RetractRequest>;

export const ListFactsQuery = z.strictObject({
  ...Where,
  history: QueryFlag.describe('Also lists superseded, scheduled and retracted facts.'),
  asOf: Time.optional().describe('Lists the facts that were true at this time.'),
  reveal: QueryFlag,
  ...Paging,
});
export type ListFactsQuery = z.infer<typeof ListFactsQuery>;

export const Predicate = z.object({ name: z.string(), singleValued: z.boolean(), description: z.string() });
export type Predicate = z.infer<typeof Predicate>;
