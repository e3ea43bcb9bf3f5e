/** Turns CSV, JSON and JSON lines into the same stream of rows with named fields. */
import { isObject, jsonIn } from '../../platform/json.js';
import { chatGptItems, isChatGptConversation } from './apps/chatgpt.js';
import { claudeItems, isClaudeConversation } from './apps/claude.js';
import { isTranscript, transcriptItems } from './apps/claude-code.js';
import { fieldsWithin, unwrapped } from './apps/langchain.js';
import { fieldNamed, fieldsOf, hasText, isBlank, type FieldName, type Fields } from './fields.js';
import { numbering, type Found, type Item, type OnUnread } from './item.js';
import { isListName, jsonItemsOf } from './json.js';
import { headOf, isJsonFiller, jsonLinesOf, type JsonItem, type Source } from '../../platform/text-source.js';
import { findHeader, plainName, rowsOf } from './table.js';

export const FORMATS = ['csv', 'json', 'jsonl', 'export'] as const;
export type Format = (typeof FORMATS)[number];

/** Tells the format from the content, because file extensions are often wrong. */
export function formatOf(source: Source): Format {
  const lines = headOf(source, 30).filter(({ text }) => !isJsonFiller(text));
  const first = lines[0]?.text.trim();
  if (first === undefined) throw source.refusal(1, 'the file is empty');
  if (/"format"\s*:\s*"memveil-export"/.test(first)) return 'export';
  if (/^\[\s*(?:[{\]]|$)/.test(first)) return 'json';
  if (first.startsWith('{') && (first === '{' || first.endsWith('['))) return 'json';
  // The first line of JSON lines may be invalid, or cut short by `headOf`.
  if (lines.slice(0, 3).some(({ text }) => text.startsWith('{') && isObject(jsonIn(text.replace(/,$/, '')))))
    return 'jsonl';
  if (!first.startsWith('{')) return 'csv';
  return lines[1]?.text.startsWith('{') ? 'jsonl' : 'json';
}

/** Returns a function that reads the items from the start each time it is called. */
export function itemsOf(source: Source, format: Format, onUnread: OnUnread): () => Iterable<Item> {
  if (format === 'csv') return tableItems(source, onUnread);
  if (format === 'json') return documentItems(source, onUnread);
  if (isTranscript(jsonLinesOf(source))) return () => transcriptItems(jsonLinesOf(source));
  return function* () {
    for (const { line, value } of jsonLinesOf(source)) {
      if (value === undefined) yield { line, fault: 'it is not valid JSON' };
      else yield* numbered(messagesIn(line, value, {}, onUnread), isObject(value) && !listsIn(value).length);
    }
  };
}

/** A row may end before these columns, which are empty for most speakers, and before those that are not read. */
const MAY_BE_CUT_OFF = new Set<FieldName | undefined>(['roleType', 'botId', 'isBot', 'subtype', undefined]);

function tableItems(source: Source, onUnread: OnUnread): () => Iterable<Item> {
  const header = findHeader(source, (names) => {
    const fields = new Set(names.flatMap((name) => fieldNamed(name) ?? []));
    return fields.has('content') || fields.has('memory') ? fields.size : 0;
  });
  if (!header)
    throw source.refusal(
      1,
      'there is no header with a column for the text. Name it content, text or message',
    );
  const { columns } = header;
  const known = columns.filter(fieldNamed).map(plainName);
  const twice = known.find((name, i) => known.indexOf(name) !== i);
  if (twice !== undefined) throw source.refusal(header.line, `the header has two columns named ${twice}`);
  const needed = columns.findLastIndex((name) => !MAY_BE_CUT_OFF.has(fieldNamed(name))) + 1;

  return function* () {
    for (const row of rowsOf(source, header)) {
      const { line } = row;
      if ('fault' in row) yield row;
      else if (row.cells.length < needed) yield { line, fault: 'it has fewer cells than the header' };
      else {
        const named = columns.map((name, i) => [name || `column ${i + 1}`, row.cells[i]] as const);
        yield { line, fields: fieldsWithin(fieldsOf(named, onUnread)) };
      }
    }
  };
}

function documentItems(source: Source, onUnread: OnUnread): () => Iterable<Item> {
  // Fields that all the messages share, such as their user, may come after the messages. So read to the end first.
  const reading = jsonItemsOf(source);
  let step = reading.next();
  const isSingle = step.done;
  while (!step.done) step = reading.next();
  const rest: JsonItem = step.value;
  if (isSingle) return () => numbered(messagesIn(rest.line, rest.value, {}, onUnread));
  if (isTranscript(jsonItemsOf(source))) return () => numbered(transcriptItems(jsonItemsOf(source)));
  const shared = isObject(rest.value) ? sharedBy(rest.value, onUnread) : {};

  return () =>
    numbered(
      (function* () {
        for (const { line, value } of jsonItemsOf(source)) yield* messagesIn(line, value, shared, onUnread);
      })(),
    );
}

/** Yields a message, or each message of a conversation with the fields that it inherits. */
export function* messagesIn(
  line: number,
  value: unknown,
  shared: Fields,
  onUnread: OnUnread,
  depth = 0,
): Iterable<Item> {
  const lists = Array.isArray(value) ? [value] : isObject(value) ? listsIn(value) : [];
  if (lists.length > 0 && depth < 3) {
    const inherited = isObject(value) ? { ...shared, ...sharedBy(value, onUnread) } : shared;
    for (const inner of lists.flat()) yield* messagesIn(line, inner, inherited, onUnread, depth + 1);
  } else if (isObject(value)) {
    for (const found of rowsIn(value, onUnread))
      yield 'fields' in found ? { line, ...found, fields: over(shared, found.fields) } : { line, ...found };
  } else yield { line, fault: 'it is not a JSON object' };
}

/** The messages of a conversation from ChatGPT or Claude. Any other object is one message. */
function* rowsIn(object: Record<string, unknown>, onUnread: OnUnread): Iterable<Found> {
  const conversation = isChatGptConversation(object)
    ? chatGptItems(object)
    : isClaudeConversation(object) && claudeItems(object);
  if (!conversation || hasText(object)) {
    yield { fields: fieldsWithin(fieldsOf(Object.entries(unwrapped(object)), onUnread)) };
    return;
  }
  const { userId } = fieldsOf(Object.entries(object), () => {});
  for (const found of conversation)
    yield 'fields' in found ? { ...found, fields: { ...found.fields, userId } } : found;
}

/** A message's own fields over those that it inherits. A blank one hides nothing. */
function over(shared: Fields, own: Fields): Fields {
  const kept = Object.entries(own).filter(([name, given]) => !(isBlank(given) && name in shared));
  return { ...shared, ...Object.fromEntries(kept) };
}

/** The lists of messages in an object. A message has none, even if it has a list under a name such as `data`. */
function listsIn(object: Record<string, unknown>): unknown[][] {
  const entries = Object.entries(object);
  const lists = entries.flatMap(([name, value]) => (Array.isArray(value) && isListName(name) ? [value] : []));
  if (lists.length === 0) return lists;
  const { content, memory, role } = fieldsOf(entries, () => {});
  const isMessage = !isBlank(content ?? memory) && (!isBlank(role) || !lists.flat().some(isObject));
  return isMessage ? [] : lists;
}

const SHARED = new Set(
  'userId sessionId sourceId at date time expiresAt agent kind retention private tags metadata'.split(' '),
);

/** The fields that a conversation passes on to its messages. Its own id becomes their session id. */
function sharedBy(conversation: Record<string, unknown>, onUnread: OnUnread): Fields {
  const entries = Object.entries(conversation).filter(([name, value]) => {
    const isShared = SHARED.has(fieldNamed(name) ?? '');
    if (!isShared && !isListName(name) && !isBlank(value)) onUnread(name);
    return isShared;
  });
  const { sourceId, ...fields } = fieldsOf(entries, onUnread);
  return isBlank(fields.sessionId) && !isBlank(sourceId) ? { ...fields, sessionId: sourceId } : fields;
}

function* numbered(items: Iterable<Item>, isAlone = true): Iterable<Item> {
  const number = numbering(isAlone);
  for (const item of items) yield number(item);
}
