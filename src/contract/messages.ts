import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { ROLES } from '../domain/records.js';
import { CallerId, filledText, listOf, text, Time, ToolName, TypeName } from './common.js';

const Text = text(LIMITS.textLength);
const PartType = z.string().regex(/^[a-z][a-z_-]{0,39}$/, 'must name a kind of part, such as "text"');

/** Text and refusals are read. Any other part is media, which is skipped. */
const ContentPart = z
  .looseObject({ type: PartType, text: Text.optional(), refusal: Text.optional() })
  .refine((part) => part.type !== 'text' || part.text !== undefined, {
    path: ['text'],
    error: 'is required',
  });

const FunctionCall = z.strictObject({
  name: ToolName,
  arguments: Text,
  parsed_arguments: z.unknown().optional(),
});

const ToolCall = z.strictObject({
  id: CallerId.optional(),
  index: z.int().optional(),
  type: PartType.optional(),
  function: FunctionCall.optional(),
  custom: z.strictObject({ name: ToolName, input: Text }).optional(),
});

/** A chat message in OpenAI's format, plus memveil's own `at` and `sourceId`. */
export const Message = z
  .strictObject({
    role: z.enum(ROLES),
    content: z
      .union([Text, listOf(ContentPart, 0, LIMITS.contentParts)], 'must be a string, a list of parts or null')
      .nullish(),
    name: filledText(LIMITS.idLength)
      .nullish()
      .describe("The speaker's name. In a tool message, the tool's name."),
    at: Time.optional().describe('When the message was sent. The default is now.'),
    sourceId: CallerId.optional().describe('Your own id for the message: unique for the user and session.'),
    tool_calls: listOf(ToolCall, 0, LIMITS.contentParts).nullish(),
    tool_call_id: CallerId.nullish(),
    function_call: FunctionCall.nullish(),
    refusal: Text.nullish(),
    annotations: z.array(z.unknown()).nullish(),
    audio: z.unknown().optional(),
    parsed: z.unknown().optional(),
  })
  .refine(
    (message) =>
      message.content !== undefined || message.tool_calls || message.function_call || message.refusal,
    {
      path: ['content'],
      error: 'is required',
    },
  );
export type Message = z.infer<typeof Message>;

export const Messages = listOf(Message, 1, LIMITS.messages);

export const Skipped = z
  .array(z.object({ message: z.int().describe("The message's index in `messages`"), type: z.string() }))
  .describe(
    'What was left out. `type` is a kind of media (neither read nor stored), `empty` (an empty message), `special_category` (refused by the policy), or `facts` (the message was stored, but the call had reached its limit of facts).',
  );
export type Skipped = z.infer<typeof Skipped>;

export const TEXT_OR_MESSAGES = { path: ['messages'], error: 'give either "text" or "messages"' };

export function hasTextOrMessages(request: { text?: unknown; messages?: unknown }): boolean {
  return (request.text === undefined) !== (request.messages === undefined);
}

const KnownText = filledText(LIMITS.idLength);

export const KnownValues = listOf(
  z.union(
    [KnownText, z.strictObject({ type: TypeName.optional(), value: KnownText })],
    'must be a string, or {type, value}',
  ),
  0,
  LIMITS.knownValues,
).describe(
  'Values from your own records, such as the name in your CRM. From now on they are masked wherever they recur.',
);
export type KnownValues = z.infer<typeof KnownValues>;

export const MaskingDegraded = z
  .array(z.literal('tagger'))
  .optional()
  .describe('Present while the detection model is unavailable, and only the rules find personal data.');
