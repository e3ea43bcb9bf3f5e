/** Brings LangChain's saved messages into the flat form of its `model_dump`, which reads as any other row does. */
import { roleNamed } from '../../../chat/field-names.js';
import { roleOf } from '../../../chat/read-message.js';
import { isObject, jsonIn } from '../../../platform/json.js';
import { fieldsOf, hasText, isBlank, type Fields } from '../fields.js';
import { isFilledList } from './words.js';

type Node = Record<string, unknown>;

/** `messages_to_dict` writes `{type, data}`, and `dumpd` writes `{id: [..., className], kwargs}`. Other rows stay as they are. */
export function unwrapped(row: Node): Node {
  const { type, data, kwargs, id, lc: _lc, ...outer } = row;
  const isDumped = Array.isArray(id) && isObject(kwargs);
  const inner = isDumped ? kwargs : data;
  if (!isObject(inner) || !('content' in inner) || hasText(row)) return withCalls(row);
  const given = Object.entries(inner).filter(([, value]) => value !== null);
  const role = roleOf(row) ?? type;
  return withCalls({ ...outer, id: isDumped ? undefined : id, role, ...Object.fromEntries(given) });
}

/** Older versions keep a reply's calls only in OpenAI's form, among the provider's fields. */
function withCalls(message: Node): Node {
  const { additional_kwargs: provided, tool_calls: calls } = message;
  if (!isObject(provided) || isFilledList(calls) || hasText(message)) return message;
  return { ...message, tool_calls: provided['tool_calls'], function_call: provided['function_call'] };
}

/**
 * The tables of LangChain's chat histories have the whole message in one cell, as JSON. If a row's text is such a message,
 * and the row does not name a speaker itself, this returns the message's fields over the row's.
 */
export function fieldsWithin(row: Fields): Fields {
  const { content, role, senderType, roleType, speaker, type, userId, sessionId } = row;
  if (![role, senderType, roleType, speaker].every(isBlank) || roleNamed(type)) return row;
  const message = typeof content === 'string' && content.startsWith('{') ? jsonIn(content) : content;
  if (!isObject(message)) return row;
  const flat = unwrapped(message);
  // Any other JSON in a string is what someone wrote.
  const isSaved =
    message === content || ['data', 'kwargs', 'additional_kwargs'].some((key) => key in message);
  if (!isSaved || !('content' in flat) || !roleNamed(flat['role'] ?? flat['type'])) return row;
  const given = Object.entries(fieldsOf(Object.entries(flat), () => {})).filter(
    ([, value]) => !isBlank(value),
  );
  return { ...row, content: undefined, ...Object.fromEntries(given), userId, sessionId };
}
