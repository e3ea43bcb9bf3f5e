/** What the message formats call things: OpenAI's chat and Responses, Anthropic, Gemini, Bedrock, LangChain and the AI SDK. */
import { ROLES, type Role } from '../domain/roles.js';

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
  [
    /^(?:input_|output_|reasoning-)?(?:file|image|audio|video|document|media)(?:[-_](?:url|data|id|file|reference))*$/,
    'file',
  ],
  [/^(?:text-plain|computer_screenshot|container_upload)$/, 'file'],
  [/thinking|reasoning|^compaction$/, 'thinking'],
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
/** The types of the format's own parts in a tool's `output`, beside files. */
export const RESULT_TYPES = /^(?:(?:error-|input_|output_)?(?:text|json)|content|execution-denied)$/;
export const SCHEMA_KEYS = new Set(['parameters', 'input_schema', 'output_schema', 'schema']);
/** These say which servers the provider's own tools call. */
export const SERVER_KEYS = new Set(['server_url', 'allowed_domains', 'blocked_domains']);
export const DATA_KEYS = new Set(['metadata', 'artifact', 'parsed', 'parsed_output']);
/** The keys of a file's bytes, or of where they are. */
export const FILE_KEYS = /^(?:data|base64|bytes|image|file_data|reference|(?:\w+_|file)?ur[il])$/i;
/** A `name` under one of these keys is a tool's or a schema's. */
export const TOOL_KEYS = /^(?:function|functions|custom|tools|tool_choice|json_schema|format|mcp_servers)$/;

export const TOOL_NAME = /^[A-Za-z_][\w.:/-]{0,127}$/;
export const FIELD_NAME = /^(?:[A-Za-z_$][\w$-]*|\d{1,6})$/;
const IDENTIFIER = /^[\w#$][\w#$.:|=+/-]*$/;

const ID_KEYS =
  /^(?:(?:(?:tool_?)?(?:call|use)|item|file|approval(?:_request)?|container|(?:previous_)?response|run|vector_store)_?)?ids?$/i;
const CODE_KEYS =
  /^(?:type|model(?:_name)?|(?:media|mime)_?type|tool_?name|(?:mcp_)?server_(?:label|name)|required|\$ref|\$schema)$/i;
/** These take one of a few lower-case words, of which some are also names, such as the effort "max" or the voice "ash". */
const CHOICE_KEYS =
  /^(?:role|status|state|phase|format|detail|ttl|voice|include|modalities|summary|truncation|verbosity|service_tier|tool_choice|(?:reasoning_)?effort|(?:finish|stop)_reason)$/;
const SEALED_KEYS = /signature|encrypted|redacted/i;
const SHORTEST_SEAL = 24;
const MEASURE_KEYS =
  /(?:^|_)(?:seed|created|at|time|timestamp|tokens|max|min|bytes|size|length)(?:$|_|[A-Z])|[a-z](?:At|Time|Tokens)$/;
/** An id of the provider's making, such as `srvtoolu_01AbCdEfGh`. */
const PROVIDERS_ID = /^[a-z]+_[\w-]{8,}$/;
const FEWEST_DIGITS = 6;

/** Whether a value belongs to the format, so that masking it could only break the request. */
export function isStructure(key: string, value: string | number | bigint, inThinking: boolean): boolean {
  if (typeof value !== 'string') return String(value).length < FEWEST_DIGITS || MEASURE_KEYS.test(key);
  if (!IDENTIFIER.test(value)) return false;
  if (SEALED_KEYS.test(key)) return inThinking || value.length >= SHORTEST_SEAL;
  return (
    ID_KEYS.test(key) ||
    (key.endsWith('_id') && PROVIDERS_ID.test(value)) ||
    CODE_KEYS.test(key) ||
    (CHOICE_KEYS.test(key) && value === value.toLowerCase())
  );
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
