import { z } from 'zod';
import { roleOf } from '../chat/read-message.js';
import { LIMITS } from '../domain/limits.js';
import { ROLES, type Role } from '../domain/roles.js';
import { CallerId, filledText, listOf, text, Time, ToolName, TypeName } from './common.js';

const Text = text(LIMITS.textLength);
const PartType = z.string().regex(/^[a-z][\w.:-]{0,127}$/, 'must name a kind of part, such as "text"');

const ContentPart = z
  .looseObject({ type: PartType.optional(), text: Text.optional(), refusal: Text.optional() })
  .refine((part) => part.type !== 'text' || part.text !== undefined, {
    path: ['text'],
    error: 'is required',
  });

const NOT_CONTENT = 'must be a string, a list of parts or null';
const Parts = listOf(z.union([ContentPart, Text], 'must be a part or a string'), 0, LIMITS.contentParts);
const FunctionCall = z.looseObject({
  name: ToolName,
  arguments: Text,
  parsed_arguments: z.unknown().optional(),
});

const ToolCall = z.looseObject({
  id: CallerId.nullish(),
  index: z.int().nullish(),
  type: PartType.nullish(),
  function: FunctionCall.optional(),
  custom: z.looseObject({ name: ToolName, input: Text }).optional(),
});

/** A message with none of these fields is probably a typing mistake. */
const BODY_FIELDS = ['content', 'parts', 'tool_calls', 'function_call', 'refusal', 'audio', 'type'];

/** A message in any client's format, plus memveil's own `at` and `sourceId`. Only the common fields are checked. */
export const Message = z
  .looseObject({
    role: z.enum([...ROLES, 'human', 'ai', 'model']).optional(),
    content: z.union([Text, Parts], NOT_CONTENT).nullish(),
    parts: Parts.optional(),
    name: text(LIMITS.idLength).nullish().describe("The speaker's name. In a tool message, the tool's name."),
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
  .refine((message) => roleOf(message) !== undefined, {
    path: ['role'],
    error: `must be one of: ${ROLES.join(', ')}`,
  })
  .refine((message) => BODY_FIELDS.some((field) => message[field] !== undefined), {
    path: ['content'],
    error: 'is required',
  })
  .describe("In the format of OpenAI's chat or Responses API, Anthropic, Gemini, LangChain or the AI SDK.");
export type Message = z.infer<typeof Message>;

/** A message in OpenAI's chat format. */
export type ChatMessage = {
  role: Role;
  content?: string | ChatPart[] | null | undefined;
  name?: string | null | undefined;
  at?: string | undefined;
  sourceId?: string | undefined;
  tool_calls?: ChatToolCall[] | null | undefined;
  tool_call_id?: string | null | undefined;
  function_call?: ChatFunctionCall | null | undefined;
  refusal?: string | null | undefined;
  annotations?: unknown[] | null | undefined;
  audio?: unknown;
  parsed?: unknown;
};
type ChatPart = {
  [field: string]: unknown;
  type: string;
  text?: string | undefined;
  refusal?: string | undefined;
};
type ChatFunctionCall = { name: string; arguments: string; parsed_arguments?: unknown };
type ChatToolCall = {
  id?: string | undefined;
  index?: number | undefined;
  type?: string | undefined;
  function?: ChatFunctionCall | undefined;
  custom?: { name: string; input: string } | undefined;
};

/** A request or a reply whose messages have a format of the caller's choice. */
export type WithMessages<Body, Format = ChatMessage> = Omit<Body, 'messages'> & {
  messages?: Format[] | undefined;
};

export const Messages = listOf(Message, 1, LIMITS.messages);

/** The fields of a message that has no `type`, in all the formats that memveil knows. */
const KNOWN_FIELD =
  /^(?:role|content|parts|name|at|sourceId|id|status|phase|tool_(?:calls|call_id|name)|function_call|refusal|annotations|audio|images|parsed|(?:reasoning|thinking|provider|lc_)\w*|(?:\w+_)?metadata|additional_kwargs|cache_control|createdAt)$/;

/** `/mask` masks an unknown field and gives it back. Storing would lose it, so a mistake such as `source_id` is refused. */
export const StoredMessages = listOf(
  Message.superRefine((message, context) => {
    if (message['type'] !== undefined) return;
    const keys = Object.keys(message).filter((key) => message[key] !== null && !KNOWN_FIELD.test(key));
    if (keys.length > 0) context.addIssue({ code: 'unrecognized_keys', keys, input: message });
  }),
  1,
  LIMITS.messages,
);

export const Skipped = z
  .array(z.object({ message: z.int().describe("The message's index in `messages`"), type: z.string() }))
  .describe(
    'What was left out. `type` is a kind of part that is not stored (media, a document, thinking), `empty` (an empty message), `special_category` (refused by the policy), or `facts` (the message was stored, but the call had reached its limit of facts).',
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
