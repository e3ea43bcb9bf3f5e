import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import {
  CallerId,
  filledText,
  listOf,
  Name,
  Paging,
  Person,
  RecordId,
  UserId,
  UserQuery,
  UtcTime,
  wholeNumber,
} from './common.js';
import { Fact } from './facts.js';
import { Memory } from './memories.js';
import { SessionQuery } from './sessions.js';
import { Task } from './tasks.js';

export const RelayRequest = z.strictObject({
  userId: UserId,
  to: Name.describe('The only agent that can read the relay'),
  sessionId: CallerId,
  topic: filledText(LIMITS.factValueLength)
    .optional()
    .describe('Selects the turns and facts that are relevant to this topic.'),
  note: filledText(LIMITS.factValueLength).optional(),
  tasks: listOf(RecordId, 0, 20).optional().describe("The default is the session's open tasks."),
  ttlSeconds: wholeNumber(1, 30 * 24 * 3600).default(24 * 3600),
});
export type RelayRequest = z.infer<typeof RelayRequest>;

export const RelayHeader = z.object({
  id: z.string(),
  from: z.string(),
  to: z.string(),
  sessionId: z.string(),
  createdAt: UtcTime,
  expiresAt: UtcTime.nullable(),
  acknowledgedAt: UtcTime.nullable(),
});
export type RelayHeader = z.infer<typeof RelayHeader>;

/** A webhook names the user by `ref`. */
export const RelayQuery = SessionQuery.extend(Person);
export type RelayQuery = z.infer<typeof RelayQuery>;

export const Relay = RelayHeader.extend({
  userId: z
    .string()
    .nullable()
    .optional()
    .describe('Present when the relay is read by `ref`. Null where the id is not known.'),
  topic: z.string().nullable(),
  note: z.string().nullable(),
  summary: z.string().nullable(),
  turns: z.array(Memory),
  facts: z.array(Fact),
  tasks: z.array(Task),
  gone: z
    .int()
    .describe('How many of the records that the relay refers to have since been forgotten or replaced'),
  context: z.string().describe('Ready for a prompt'),
});
export type Relay = z.infer<typeof Relay>;

export const ListRelaysQuery = UserQuery.extend({
  box: z
    .enum(['waiting', 'received', 'sent'])
    .default('waiting')
    .describe('`waiting` lists the relays that were received and not yet acknowledged.'),
  ...Paging,
});
export type ListRelaysQuery = z.infer<typeof ListRelaysQuery>;
