/** The one reader of messages. Whatever it does not know to be an id, a setting or binary data, it returns as text. */
import { LIMITS } from '../domain/limits.js';
import type { Role } from '../domain/roles.js';
import { isObject } from '../platform/json.js';
import {
  ARGUMENT_KEYS,
  CONTENT_KEYS,
  DATA_KEYS,
  FILE_KEYS,
  FIELD_NAME,
  isStructure,
  kindOf,
  kindUnder,
  mediaTypeOf,
  RESULT_KEYS,
  RESULT_TYPES,
  SCHEMA_KEYS,
  SERVER_KEYS,
  roleNamed,
  TOOL_KEYS,
  TOOL_NAME,
  typeOf,
  type Kind,
} from './field-names.js';
import { isBase64, isDataUrl, textFile, UnreadableMessage } from './files.js';
import type { Part, Path, Use } from './part.js';
import { schemaParts } from './read-schema.js';

export interface ReadMessage<Message = object> {
  message: Message;
  role: Role;
  parts: Part[];
  /** The type of each part that cannot be read, such as an image. */
  media: string[];
  /** The type of each part that is read, but is no speech, call or result. */
  extras: string[];
  /** The fields that repeat the content in another form. */
  repeats: Path[];
}

type Node = Readonly<Record<string, unknown>>;

/** Where the reader is. Each level passes this on to the levels below. */
interface Place {
  path: Path;
  key: string;
  use: Use;
  kind: Kind;
  /** The type under which media here is reported. */
  type: string;
  mediaType?: string | undefined;
}

/** A shorter run of base64 characters may be an API key. */
const SHORTEST_BINARY = 256;

/** Undefined if the message does not say who wrote it. */
export function roleOf(message: object): Role | undefined {
  const { node, type } = unwrapped(message as Node);
  if (node['role'] !== undefined) return roleNamed(node['role']);
  if (Array.isArray(node['parts'])) return 'user';
  // An item of the Responses API has a type in place of a role.
  const kind = kindOf(node);
  const isItem = typeof type === 'string' && type.includes('_');
  return (
    roleNamed(type) ?? (kind === 'call' || kind === 'thinking' ? 'assistant' : isItem ? 'tool' : undefined)
  );
}

export function readMessage<Message extends object>(
  message: Message,
  role: Role = roleOf(message) ?? 'tool',
): ReadMessage<Message> {
  const reader = new Reader(true);
  const { node, path } = unwrapped(message as Node);
  const { at: _at, sourceId: _sourceId, parsed, annotations, name, ...rest } = node;
  if (parsed !== undefined) reader.found.repeats.push([...path, 'parsed']);
  if (annotations !== undefined) reader.found.repeats.push([...path, 'annotations']);

  const isSpeaker = typeof name === 'string' && kindOf(node) === 'plain';
  // The speaker comes first, so that in a first message they are `[PERSON_1]`.
  if (isSpeaker && name.trim() !== '')
    reader.found.parts.push({ use: 'name', path: [...path, 'name'], value: name });
  const use = role === 'tool' || role === 'function' ? 'result' : 'speech';
  reader.read(isSpeaker ? rest : { ...rest, name }, { path, key: '', use, kind: 'plain', type: 'unknown' });
  if (node !== message) reader.read({ ...message, [String(path[0])]: null }, AMONG_SETTINGS);
  return { message, role, ...reader.found };
}

/** Reads the fields of a request that are no messages, such as the definitions of tools. */
export function readSettings<Settings extends object>(settings: Settings): ReadMessage<Settings> {
  const reader = new Reader(false);
  reader.read(settings, AMONG_SETTINGS);
  return { message: settings, role: 'system', ...reader.found };
}

const AMONG_SETTINGS: Place = { path: [], key: '', use: 'other', kind: 'plain', type: 'unknown' };

/** What a message's author says, without their tool calls and their thinking. */
export function speechOf({ parts }: ReadMessage<unknown>): string {
  return parts
    .flatMap(({ use, value }) => (use === 'speech' && typeof value === 'string' ? value : []))
    .join('\n');
}

/** LangChain saves a message as `{type, data}`, or as `{id: [..., className], kwargs}`. */
function unwrapped(message: Node): { node: Node; path: Path; type: unknown } {
  const { type, data, kwargs, id } = message;
  if (!('content' in message)) {
    if (isObject(data) && 'content' in data) return { node: data, path: ['data'], type };
    if (isObject(kwargs) && Array.isArray(id)) return { node: kwargs, path: ['kwargs'], type: id.at(-1) };
  }
  return { node: message, path: [], type };
}

class Reader {
  readonly found: Omit<ReadMessage, 'message' | 'role'> = { parts: [], media: [], extras: [], repeats: [] };
  #filesRead = 0;
  #fields = 0;

  /** Outside a message, a word such as `audio` or `file_search` names a setting and no file. */
  constructor(private readonly isMessage: boolean) {}

  read(value: unknown, place: Place): void {
    this.#count();
    if (Array.isArray(value))
      value.forEach((item, i) => this.read(item, { ...place, path: [...place.path, i] }));
    else if (typeof value === 'string' || value instanceof Uint8Array) this.#leaf(value, place);
    else if (typeof value === 'number' || typeof value === 'bigint') {
      if (!isStructure(place.key, value, false)) this.#add(value, place);
    } else if (isObject(value)) this.#object(value, place);
  }

  #object(node: Node, above: Place): void {
    const own = kindOf(node);
    const kind = own === 'plain' || above.kind === 'file' ? above.kind : own;
    const place: Place = {
      ...above,
      kind,
      use: useWithin(kind, above.use),
      type: above.kind === 'file' ? above.type : (shownType(node) ?? above.type),
      mediaType: mediaTypeOf(node) ?? above.mediaType,
    };
    const before = { parts: this.found.parts.length, media: this.found.media.length, files: this.#filesRead };
    for (const [key, value] of Object.entries(node)) this.#field(node, key, value, place);

    // A file that only points to its content is media too.
    const isWholeFile =
      this.isMessage && kind === 'file' && (above.kind !== 'file' || kindUnder(above.key) === 'file');
    if (isWholeFile && before.files === this.#filesRead && before.media === this.found.media.length)
      this.found.media.push(place.type);
    // A part of the content that holds nothing to store is named in the reply.
    const isContent =
      above.use === 'speech' && above.path.length > 0 && before.media === this.found.media.length;
    if (
      isContent &&
      this.found.parts.slice(before.parts).every(({ use }) => use === 'other' || use === 'thinking')
    )
      this.found.extras.push(place.type);
  }

  #field(node: Node, key: string, value: unknown, above: Place): void {
    const { kind, use } = above;
    const place: Place = { ...above, key, path: [...above.path, key] };
    const as = (wanted: Use): Use => (use === 'other' || use === 'thinking' ? use : wanted);
    const isToolPart = kind === 'call' || kind === 'result';
    // A key that is free text is data, as in a map from e-mail addresses. So is all that it holds.
    if (!FIELD_NAME.test(key)) this.#push({ use: as('other'), path: place.path, value: key, isKey: true });
    if (value === null || value === undefined || typeof value === 'boolean') return;
    if (!FIELD_NAME.test(key)) return this.#add(value, { ...place, use: as('other') });
    if (!this.isMessage && SCHEMA_KEYS.has(key)) {
      for (const part of schemaParts(value, place.path)) this.#push(part);
      return;
    }
    if (!this.isMessage && (SERVER_KEYS.has(key) || (key === 'url' && above.key === 'mcp_servers'))) return;
    if (key === 'name' && (isToolPart || TOOL_KEYS.test(above.key)) && toolOf(node)) return;

    if (kind === 'call' && key === 'parsed_arguments') this.found.repeats.push(place.path);
    else if (kind === 'call' && ARGUMENT_KEYS.has(key))
      this.#push({ use: as('call'), path: place.path, value, tool: toolOf(node) ?? 'tool' });
    else if (kind === 'call' && (key === 'function' || key === 'custom')) this.read(value, place);
    else if (isToolPart && RESULT_KEYS.has(key)) {
      if (holdsParts(node, key, value)) this.read(value, { ...place, use: as('result') });
      else if (typeof value === 'string') this.#leaf(value, { ...place, use: as('result') });
      else this.#add(value, { ...place, use: as('result') });
    } else if (kind === 'file') this.#fileField(node, value, place);
    // A part with content of its own, such as a search result, quotes somebody else.
    else if (key === 'content' && use === 'speech' && typeOf(node) !== undefined && above.key !== '')
      this.read(value, { ...place, use: 'other' });
    else if (CONTENT_KEYS.has(key)) this.read(value, place);
    else if (DATA_KEYS.has(key)) this.#add(value, { ...place, use: as('other') });
    else {
      const inner = kindUnder(key);
      if (inner) this.read(value, { ...place, kind: inner, type: key, use: useWithin(inner, use) });
      else this.read(value, { ...place, kind: 'plain', use: as('other') });
    }
  }

  #fileField(node: Node, value: unknown, place: Place): void {
    const { key, mediaType } = place;
    const isWrittenOut = CONTENT_KEYS.has(key) || (key === 'data' && typeOf(node) === 'text');
    if (isWrittenOut) {
      this.#filesRead++;
      this.read(value, { ...place, kind: 'plain' });
    } else if (!FILE_KEYS.test(key) || typeof value !== 'string') this.read(value, place);
    else if (isDataUrl(value) || isBase64(value)) this.#binary(value, place);
    // The provider fetches a URL, so masking would break it.
    else if (!URL.canParse(value) || /\s/.test(value)) {
      if (mediaType !== undefined) this.#filesRead++;
      this.#add(value, place);
    }
  }

  #leaf(value: string | Uint8Array, place: Place): void {
    const { key, use, kind } = place;
    if (typeof value !== 'string') return this.#binary(value, place);
    if (CONTENT_KEYS.has(key) && kind !== 'file') return this.#add(value, place);
    if (isStructure(key, value, use === 'thinking')) return;
    const isBinary = value.length >= SHORTEST_BINARY && isBase64(value) && !value.includes('\n');
    // The provider has encrypted redacted thinking, and only the provider can read it.
    if (use === 'thinking' && key === 'data' && isBase64(value)) return;
    if (isBinary || isDataUrl(value)) this.#binary(value, place);
    else this.#add(value, place);
  }

  #binary(value: string | Uint8Array, { path, type, mediaType }: Place): void {
    const file = textFile(value, mediaType);
    if (file) {
      this.#filesRead++;
      this.#push({ use: 'other', path, value, file });
    } else this.found.media.push(type);
  }

  #add(value: unknown, { use, path }: Place): void {
    this.#push({ use, path, value });
  }

  #push(part: Part): void {
    this.#count();
    this.found.parts.push(part);
  }

  #count(): void {
    if (++this.#fields > LIMITS.messageFields)
      throw new UnreadableMessage(
        `A message may have at most ${LIMITS.messageFields} fields and list items.`,
      );
  }
}

/** Within thinking, a file or an unknown field, nothing counts as speech or as a tool's data. */
function useWithin(kind: Kind, use: Use): Use {
  if (kind === 'thinking' || use === 'thinking') return 'thinking';
  if (kind === 'file' || use === 'other') return 'other';
  return kind === 'plain' ? use : kind;
}

/** Whether a tool's result is made of the format's own parts, and is not the tool's data. */
function holdsParts(node: Node, key: string, value: unknown): boolean {
  if (key === 'value') return typeOf(node) === 'content';
  const isPart = (item: unknown): boolean =>
    isObject(item) && (RESULT_TYPES.test(typeOf(item) ?? '') || kindOf(item) === 'file');
  return key === 'output' && kindOf(node) === 'result' && [value].flat().every(isPart);
}

function toolOf(node: Node): string | undefined {
  const name = node['name'] ?? node['toolName'] ?? /^tool-(?!call$)(.+)/.exec(typeOf(node) ?? '')?.[1];
  return typeof name === 'string' && TOOL_NAME.test(name) ? name : undefined;
}

/** A type is shown in replies and headers, so it must not be free text. */
function shownType(node: Node): string | undefined {
  return /^[a-z][a-z\d_-]{0,59}$/.exec(typeOf(node) ?? '')?.[0];
}
