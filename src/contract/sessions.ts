import { z } from 'zod';
import { CallerId, Paging, ReadQuery, UserQuery, UtcTime } from './common.js';
import { Memory } from './memories.js';

export const SessionParams = z.object({ id: CallerId });

export const ListSessionsQuery = UserQuery.extend(Paging);
export type ListSessionsQuery = z.infer<typeof ListSessionsQuery>;

export const SessionQuery = ReadQuery.omit({ team: true });
export type SessionQuery = z.infer<typeof SessionQuery>;

const State = {
  id: z.string(),
  status: z.enum(['open', 'ended']),
  endedAt: UtcTime.nullable(),
};

export const ListedSession = z.object({
  ...State,
  messageCount: z.int(),
  firstAt: UtcTime,
  lastAt: UtcTime,
});
export type ListedSession = z.infer<typeof ListedSession>;

export const Session = z.object({
  ...State,
  summary: z.string().nullable().describe('Present once the session is long, or has ended'),
  messages: z
    .array(Memory)
    .describe('The last ten messages, oldest first. `GET /memories?sessionId=` lists them all.'),
});
export type Session = z.infer<typeof Session>;
