import { z } from 'zod';
import { CallerId, filledText, Time } from '../contract/common.js';
import { LIMITS } from '../domain/limits.js';
import { ROLES } from '../domain/records.js';

/** Ids are often numbers in a team's own data. */
const Id = z.union([CallerId, z.number().transform(String)], 'must be a string or a number');

const Turn = z.strictObject({
  role: z.enum(ROLES).default('user'),
  content: filledText(LIMITS.textLength),
  name: CallerId.optional(),
  at: Time.optional(),
  sessionId: Id.default('session'),
  sourceId: Id.optional(),
});
export type Turn = z.infer<typeof Turn>;

const Question = z.strictObject({
  query: filledText(LIMITS.queryLength),
  /** The source ids of the turns that hold the answer. */
  evidence: z.array(Id).default([]),
  /** Words that a right answer holds. */
  answer: Id.optional(),
  /** Values that were once the answer, and no longer are. */
  stale: z.array(Id).default([]),
});
export type Question = z.infer<typeof Question>;

/** One user's turns, and the questions to ask once they are all stored. */
export const Dialogue = z.strictObject({
  userId: Id,
  turns: z.array(Turn).min(1, 'must not be empty'),
  questions: z.array(Question).default([]),
});
export type Dialogue = z.infer<typeof Dialogue>;
