/** What the message formats call things: OpenAI's chat and Responses, Anthropic, Gemini, Bedrock, LangChain and the AI SDK. */
import { ROLES, type Role } from '../domain/records.js';

type Node = Readonly<Record<string, unknown>>;

/** What an object within a message is. Any part of an unknown type is `plain`. */
export type Kind = 'plain' | 'call' | 'result' | 'thinking' | 'file';

const ROLE_WORDS = new Map<string, Role>([
  ...ROLES.map((role) => [role, role] as const),
  ['human', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
]);

/** The first match decides. */
const KINDS_BY_TYPE: readonly [RegExp, Kind][] = [
  [/tool[-_]result$|_call_(?:output|result)$/, 'result'],
  [/tool_use$|_call(?:_chunk)?$|^tool-(?!approval)|^dynamic-tool$|^mcp_approval_request$/, 'call'],
  [/(?:^|[-_])(?:file|image|audio|video|document|media|screenshot|upload)(?:$|[-_])|^text-plain$/, 'file'],
  [/thinking|reasoning/, 'thinking'],
];

const KINDS_BY_KEY: readonly [RegExp, Kind][] = [
  [/^(?:(?:invalid_)?tool_calls|tool_call_chunks|function_?call|toolUse)$/i, 'call'],
  [/^(?:function_?response|toolResult)$/i, 'result'],
  [/^(?:reasoning(?:_?content|_details)?|thinking_blocks)$/i, 'thinking'],
  [/^(?:(?:inline|file)_?data|audio|images?|video|document)$/i, 'file'],
];

export const CONTENT_KEYS = new Set(['content', 'parts', 'text', 'refusal']);
export const ARGUMENT_KEYS = new Set(['arguments', 'args', 'input']);
/** A tool's own data stands under these keys, so a key such as `id` or `type` means nothing within it. */
export const RESULT_KEYS = new Set(['output', 'response', 'result', 'value', 'json']);
export const DATA_KEYS = new Set(['metadata', 'artifact', 'parsed', 'parsed_output']);
/** The keys of a file's bytes, or of where they are. */
export const FILE_KEYS = /^(?:data|base64|bytes|image|file_data|reference|(?:\w+_|file)?ur[il])$/i;
/** A `name` under one of these keys is a tool's or a schema's. */
export const TOOL_KEYS = /^(?:function|functions|custom|tools|tool_choice|json_schema|format)$/;

export const TOOL_NAME = /^[A-Za-z_][\w.:/-]{0,127}$/;
export const FIELD_NAME = /^[A-Za-z_$][\w$-]*$/;
const IDENTIFIER = /^[\w#$][\w#$.:|=+/-]*$/;

const ID_KEYS =
  /^(?:(?:(?:tool_?)?(?:call|use)|item|file|approval(?:_request)?|container|(?:previous_)?response|run|vector_store)_?)?ids?$/i;
const CODE_KEYS =
  /^(?:type|model(?:_name)?|(?:media|mime)_?type|tool_?name|server_(?:label|name)|required|\$ref|\$schema)$/i;
/** These take one of a few lower-case words, of which some are also names, such as the effort "max" or the voice "ash". */
const CHOICE_KEYS =
  /^(?:role|status|state|phase|format|detail|ttl|voice|include|modalities|summary|truncation|verbosity|service_tier|tool_choice|(?:reasoning_)?effort|(?:finish|stop)_reason)$/;
const SEALED_KEYS = /signature|encrypted|redacted/i;
const SHORTEST_SEAL = 24;
const MEASURE_KEYS = /seed|created|_at$|time|token|max|min|bytes|size|length/i;
const FEWEST_DIGITS = 6;

/** Whether a value belongs to the format, so that masking it could only break the request. */
export function isStructure(key: string, value: string | number, inThinking: boolean): boolean {
  if (typeof value === 'number') return String(value).length < FEWEST_DIGITS || MEASURE_KEYS.test(key);
  if (!IDENTIFIER.test(value)) return false;
  if (SEALED_KEYS.test(key)) return inThinking || value.length >= SHORTEST_SEAL;
  return ID_KEYS.test(key) || CODE_KEYS.test(key) || (CHOICE_KEYS.test(key) && value === value.toLowerCase());
}

export function typeOf(node: Node): string | undefined {
  return typeof node['type'] === 'string' ? node['type'] : undefined;
}

export function mediaTypeOf(node: Node): string | undefined {
  const given = node['media_type'] ?? node['mediaType'] ?? node['mime_type'] ?? node['mimeType'];
  return typeof given === 'string' ? given : undefined;
}

export function kindOf(node: Node): Kind {
  const type = typeOf(node) ?? '';
  const kind = KINDS_BY_TYPE.find(([pattern]) => pattern.test(type))?.[1];
  return kind ?? (node['thought'] === true ? 'thinking' : mediaTypeOf(node) === undefined ? 'plain' : 'file');
}

export function kindUnder(key: string): Kind | undefined {
  return KINDS_BY_KEY.find(([pattern]) => pattern.test(key))?.[1];
}

/** Also reads LangChain's class names, such as `AIMessageChunk`. */
export function roleNamed(word: unknown): Role | undefined {
  return typeof word === 'string'
    ? ROLE_WORDS.get(word.replace(/Message(?:Chunk)?$/, '').toLowerCase())
    : undefined;
}
