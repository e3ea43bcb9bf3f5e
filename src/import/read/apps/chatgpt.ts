/** Reads a conversation of ChatGPT's data export. OpenAI does not document the format. */
import { isObject, jsonIn } from '../../../platform/json.js';
import type { Fields } from '../fields.js';
import type { Found, LeftOut } from '../item.js';
import { shownBranch } from './branch.js';
import { isFilledList, rowOf, type Words } from './words.js';

type Node = Record<string, unknown>;
type Conversation = Node & { mapping: Node };

/** Every other type of content is a tool's input or output. */
const CONTENT_TYPES = new Map<unknown, LeftOut | 'said'>([
  [undefined, 'said'],
  ['text', 'said'],
  ['multimodal_text', 'said'],
  ['thoughts', 'thought'],
  ['reasoning_recap', 'thought'],
  ['user_editable_context', 'hidden message'],
  ['model_editable_context', 'hidden message'],
]);

/** The app draws a citation, a link or a card in place of this: a kind, and its arguments after U+E202. */
const WIDGET = /( ?)\ue200(?:([^\ue200\ue201]*)\ue201|[^\s\ue200]*$)/g;
/** The citations of older exports, and the marks around a cited passage. */
const CITATION =
  / ?(?:【[^【】†]*†[^【】]*】|:{1,2}contentReference\[oaicite:\d+\]\{index=\d+\})|[\ue200-\ue206]/g;

const objectAt = (value: unknown): Node => (isObject(value) ? value : {});

export function isChatGptConversation(object: Node): object is Conversation {
  const { mapping } = object;
  return (
    isObject(mapping) &&
    ('current_node' in object ||
      Object.values(mapping).some((node) => isObject(objectAt(objectAt(node)['message'])['author'])))
  );
}

export function* chatGptItems(conversation: Conversation): Iterable<Found> {
  const nodes = Object.entries(conversation.mapping).map(([id, node]) => {
    const { parent, message } = objectAt(node);
    return { id, parent, message, time: Number(objectAt(message)['create_time']) };
  });
  const branch = shownBranch(nodes, conversation['current_node']);
  let at = conversation['create_time'];
  const sessionId =
    conversation['conversation_id'] ??
    conversation['id'] ??
    (typeof at === 'number' ? `chatgpt-${Math.trunc(at * 1000)}` : undefined);
  for (const { id, message } of branch) {
    if (message === null || message === undefined) continue;
    // Some messages have no time. The time of the one before keeps them in order.
    at = objectAt(message)['create_time'] || at;
    yield isObject(message)
      ? itemOf(message, { sessionId, sourceId: id, at })
      : { fault: 'it is not a JSON object' };
  }
  const shown = new Set(branch);
  for (const node of nodes) if (node.message && !shown.has(node)) yield { leftOut: 'replaced message' };
}

function itemOf(message: Node, fields: Fields): Found {
  const { role } = objectAt(message['author']);
  const leftOut = whyLeftOut(message, role);
  return leftOut ? { leftOut } : rowOf(wordsOf(message, role), { ...fields, role });
}

function whyLeftOut({ content, metadata, recipient, channel }: Node, role: unknown): LeftOut | undefined {
  const flags = objectAt(metadata);
  if (flags['is_visually_hidden_from_conversation'] || flags['is_user_system_message'])
    return 'hidden message';
  if (role === 'system' || role === 'developer') return 'system message';
  if (role === 'tool' || (recipient ?? 'all') !== 'all') return 'tool message';
  if (channel === 'analysis' || flags['is_thinking_preamble_message']) return 'thought';
  const kind = CONTENT_TYPES.get(objectAt(content)['content_type']) ?? 'tool message';
  return kind === 'said' ? undefined : kind;
}

function wordsOf({ content, metadata }: Node, role: unknown): Words {
  const { parts, text } = objectAt(content);
  const texts = [parts ?? text ?? (typeof content === 'string' ? content : [])].flat().map(textOf);
  const written = texts.filter((part) => part?.trim()).join('\n');
  const hasMedia = texts.includes(undefined) || isFilledList(objectAt(metadata)['attachments']);
  return {
    text: (role === 'assistant' ? withoutMarkers(written) : written).trim(),
    rest: hasMedia ? 'media message' : undefined,
  };
}

/** A part is text, the transcript of a recording, or a pointer to media. */
function textOf(part: unknown): string | undefined {
  if (!isObject(part)) return typeof part === 'string' ? part : '';
  const { content_type: type, text } = part;
  return (type === 'audio_transcription' || type === 'text') && typeof text === 'string' ? text : undefined;
}

function withoutMarkers(text: string): string {
  return text
    .replace(WIDGET, (_whole, space: string, widget?: string) => {
      const label = labelOf(widget ?? '');
      return label && space + label;
    })
    .replace(CITATION, '');
}

/** The words that a widget adds to its sentence: the name of a place or a product, or the text of a link. */
function labelOf(widget: string): string {
  const [kind = '', argument = ''] = widget.split('\ue202');
  if (kind === 'url' || kind === 'link_title') return argument;
  const entity = kind.endsWith('entity') ? jsonIn(argument) : undefined;
  return Array.isArray(entity) && typeof entity[1] === 'string' ? entity[1] : '';
}
