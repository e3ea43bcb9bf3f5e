import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { MEMORY_KINDS, ROLES, WRITTEN_KINDS } from '../domain/records.js';
import { MEMORY_RETENTIONS } from '../domain/retention.js';
import {
  CallerId,
  filledText,
  Metadata,
  Paging,
  Pending,
  QueryFlag,
  Tags,
  Time,
  TtlSeconds,
  UserId,
  UtcTime,
} from './common.js';
import { Fact } from './facts.js';
import {
  hasTextOrMessages,
  KnownValues,
  MaskingDegraded,
  Messages,
  Skipped,
  TEXT_OR_MESSAGES,
} from './messages.js';

export const Memory = z.object({
  id: z.string(),
  kind: z.enum(MEMORY_KINDS),
  text: z.string(),
  role: z.enum(ROLES),
  name: z.string().nullable(),
  sessionId: z.string().nullable(),
  sourceId: z.string().nullable(),
  at: UtcTime,
  createdAt: UtcTime,
  expiresAt: UtcTime.nullable(),
  retention: z.enum(MEMORY_RETENTIONS),
  agent: z.string(),
  tags: z.array(z.string()),
  metadata: Metadata,
});
export type Memory = z.infer<typeof Memory>;

export const RememberRequest = z
  .strictObject({
    userId: UserId,
    sessionId: CallerId.optional(),
    text: filledText(LIMITS.textLength).optional().describe('Stands for one user message.'),
    messages: Messages.optional(),
    knownValues: KnownValues.optional(),
    kind: z.enum(WRITTEN_KINDS).optional(),
    tags: Tags.optional(),
    metadata: Metadata.optional(),
    retention: z.enum(MEMORY_RETENTIONS).optional().describe('Inferred for each message unless given.'),
    ttlSeconds: TtlSeconds.optional(),
    expiresAt: Time.optional(),
  })
  .refine(hasTextOrMessages, TEXT_OR_MESSAGES)
  .refine((request) => request.ttlSeconds === undefined || request.expiresAt === undefined, {
    path: ['ttlSeconds'],
    error: 'give "ttlSeconds" or "expiresAt", not both',
  });
export type RememberRequest = z.infer<typeof RememberRequest>;

export const RememberReply = z.object({
  memories: z.array(Memory),
  facts: z.array(Fact),
  pending: Pending,
  skipped: Skipped,
  degraded: MaskingDegraded,
});
export type RememberReply = z.infer<typeof RememberReply>;

export const MemoryFilter = z.strictObject({
  sessionId: CallerId.optional(),
  agent: CallerId.optional(),
  kind: z.enum(MEMORY_KINDS).optional(),
  tags: Tags.optional().describe('A memory must have them all.'),
  metadata: Metadata.optional().describe('Each key must have exactly this value.'),
  after: Time.optional().describe('On `at`, inclusive'),
  before: Time.optional().describe('On `at`, exclusive'),
});
export type MemoryFilter = z.infer<typeof MemoryFilter>;

export const ReadQuery = z.strictObject({ userId: UserId, reveal: QueryFlag });
export type ReadQuery = z.infer<typeof ReadQuery>;

export const ListMemoriesQuery = ReadQuery.extend({
  ...MemoryFilter.omit({ tags: true, metadata: true }).shape,
  tag: CallerId.optional(),
  order: z.enum(['oldest', 'newest']).default('oldest').describe('Which come first, in the order of writing'),
  ...Paging,
});
export type ListMemoriesQuery = z.infer<typeof ListMemoriesQuery>;
