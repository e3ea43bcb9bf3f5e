import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { MEMORY_KINDS, WRITTEN_KINDS } from '../domain/records.js';
import { ROLES } from '../domain/roles.js';
import { MEMORY_RETENTIONS } from '../domain/retention.js';
import {
  CallerId,
  Categories,
  filledText,
  InTeam,
  isNotPrivateInTeam,
  listOf,
  Metadata,
  Name,
  NOT_PRIVATE_IN_TEAM,
  Paging,
  Pending,
  Private,
  QueryFlag,
  ReadQuery,
  RecordId,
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
  StoredMessages,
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
  categories: Categories,
  ...InTeam,
  status: z
    .enum(['proposed', 'superseded'])
    .optional()
    .describe('Absent for a memory that recall can return.'),
  private: z.boolean().optional(),
  title: z.string().optional(),
  version: z
    .int()
    .optional()
    .describe('The version of a procedure, or of a note with a title. It counts from 1.'),
  document: z.object({ version: z.string(), checkedAt: UtcTime }).optional(),
  causes: z
    .array(z.string())
    .optional()
    .describe('For an event, the ids of the memories or facts that led to it.'),
  sources: z
    .array(z.object({ memoryId: z.string() }))
    .optional()
    .describe('The memories that a summary or an insight was made from.'),
  mergedInto: z
    .string()
    .optional()
    .describe('The id of the memory that this near-duplicate was merged into.'),
});
export type Memory = z.infer<typeof Memory>;

export const RememberRequest = z
  .strictObject({
    userId: UserId,
    team: Name.optional().describe(
      'Stores the memory in this team. `userId` is then optional, and names the user whom the memory is about.',
    ),
    private: Private,
    sessionId: CallerId.optional(),
    text: filledText(LIMITS.textLength)
      .optional()
      .describe('Shorthand for `messages` with one user message.'),
    messages: StoredMessages.optional(),
    knownValues: KnownValues.optional(),
    kind: z
      .enum(WRITTEN_KINDS)
      .optional()
      .describe('The default is `message`, or `note` when `title` or `document` is given.'),
    title: CallerId.optional().describe(
      'For a note or a procedure. Writing a different text under the same title creates the next version.',
    ),
    document: z
      .strictObject({ version: CallerId, checkedAt: Time.optional().describe('The default is now.') })
      .optional()
      .describe('The document that a note or a procedure is taken from.'),
    causes: listOf(RecordId, 1, LIMITS.causes)
      .optional()
      .describe('For an event, the memories or facts that led to it.'),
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
  })
  .refine(isNotPrivateInTeam, NOT_PRIVATE_IN_TEAM)
  .refine(({ kind, causes }) => causes === undefined || kind === 'event', {
    path: ['causes'],
    error: 'needs "kind": "event"',
  })
  .refine(
    ({ kind, title, document }) =>
      (title ?? document) === undefined || (kind !== 'message' && kind !== 'event'),
    {
      path: ['kind'],
      error: 'must be note or procedure, to have a title or a document',
    },
  );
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
  title: CallerId.optional(),
  tags: Tags.optional().describe('A memory must have all of these tags.'),
  metadata: Metadata.optional().describe('Each key must have exactly this value.'),
  after: Time.optional().describe('Only records whose `at` is this time or later'),
  before: Time.optional().describe('Only records whose `at` is before this time'),
});
export type MemoryFilter = z.infer<typeof MemoryFilter>;

export const ListMemoriesQuery = ReadQuery.extend({
  ...MemoryFilter.omit({ tags: true, metadata: true }).shape,
  tag: CallerId.optional(),
  history: QueryFlag.describe('Also lists earlier versions, and near-duplicates that were merged.'),
  order: z
    .enum(['oldest', 'newest'])
    .default('oldest')
    .describe('Which memories come first, by the time of writing'),
  ...Paging,
});
export type ListMemoriesQuery = z.infer<typeof ListMemoriesQuery>;

export const ListEventsQuery = ListMemoriesQuery.omit({ kind: true, title: true, history: true }).extend({
  order: z.enum(['oldest', 'newest']).default('oldest').describe('Which events come first, by `at`'),
  cursor: z
    .string()
    .regex(/^\d{1,15}\.-?\d{1,15}$/, 'must be the nextCursor of an earlier page')
    .optional(),
});
export type ListEventsQuery = z.infer<typeof ListEventsQuery>;

export const Event = Memory.extend({
  causedBy: z.array(z.union([Memory, Fact])).describe('The records in `causes` that are still remembered'),
});
export type Event = z.infer<typeof Event>;
