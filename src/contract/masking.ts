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
      "Without `userId`, new values are stored in the team's vault. With `userId`, the team's existing tokens are reused and its vault gets no new values.",
    ),
    text: Text.optional(),
    messages: Messages.optional(),
    sessionId: CallerId.optional().describe(
      'Lets detection read a short answer together with the last question stored in this session.',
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
        .describe('With `messages`: the field within the message, such as `content` or `content.0.text`'),
      inKey: z
        .literal(true)
        .optional()
        .describe('The offsets index the last key of `path`, and not its value.'),
    }),
  ),
  skipped: Skipped.optional().describe(
    'With `messages`: media parts, which are returned unchanged and unmasked.',
  ),
  degraded: MaskingDegraded,
});
export type MaskReply = z.infer<typeof MaskReply>;

export const UnmaskRequest = z.strictObject({
  userId: UserId,
  team: Name.optional().describe("Also restores this team's tokens."),
  sessionId: CallerId.optional().describe(
    'With only the scope `pii:restore`, restores just the values that the agent sent in this session during the last day.',
  ),
  text: text(LIMITS.maskedTextLength),
  format: z
    .enum(['text', 'json'])
    .optional()
    .describe('`json` escapes each value for a JSON string. The default is `text`.'),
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
