import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { CallerId, listOf, Name, text, UserId } from './common.js';
import {
  hasTextOrMessages,
  KnownValues,
  MaskingDegraded,
  Message,
  Messages,
  Skipped,
  TEXT_OR_MESSAGES,
} from './messages.js';

const Text = text(LIMITS.textLength);
const Span = z.object({ start: z.int(), end: z.int(), type: z.string() });

export const MaskRequest = z
  .strictObject({
    userId: UserId,
    team: Name.optional().describe(
      "Alone, the team's vault learns the values. With `userId`, it lends the tokens that it has.",
    ),
    text: Text.optional(),
    messages: Messages.optional(),
    sessionId: CallerId.optional().describe(
      'A bare answer is read with the last question stored in this session.',
    ),
    knownValues: KnownValues.optional(),
  })
  .refine(hasTextOrMessages, TEXT_OR_MESSAGES);
export type MaskRequest = z.infer<typeof MaskRequest>;

export const MaskReply = z.object({
  text: z.string().optional(),
  messages: z.array(Message).optional(),
  spans: z.array(
    Span.extend({
      token: z.string(),
      message: z.int().optional().describe('With `messages`: the index of the message'),
      path: z
        .string()
        .optional()
        .describe('With `messages`: the string in it, such as `content` or `content.0.text`'),
    }),
  ),
  skipped: Skipped.optional().describe('With `messages`: media, which comes back as it was, unmasked.'),
  degraded: MaskingDegraded,
});
export type MaskReply = z.infer<typeof MaskReply>;

export const UnmaskRequest = z.strictObject({
  userId: UserId,
  team: Name.optional().describe("Also restores this team's tokens."),
  text: text(LIMITS.maskedTextLength),
});
export type UnmaskRequest = z.infer<typeof UnmaskRequest>;

export const UnmaskReply = z.object({ text: z.string() });
export type UnmaskReply = z.infer<typeof UnmaskReply>;

export const DetectRequest = z.strictObject({ texts: listOf(Text, 1, LIMITS.messages) });
export type DetectRequest = z.infer<typeof DetectRequest>;

export const DetectReply = z.object({
  results: z.array(z.object({ spans: z.array(Span) })),
  degraded: MaskingDegraded,
});
export type DetectReply = z.infer<typeof DetectReply>;
