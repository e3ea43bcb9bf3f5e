import type { Message } from '../contract/messages.js';
import { TOKEN_PATTERN } from '../domain/tokens.js';
import { jsonIn } from '../platform/json.js';
import type { Masking } from '../vault/tokens/masking.js';
import { fieldsOf, type MessagePart, type ReadMessage } from './messages.js';

/** A copy of the message in which every text is masked. */
export function rewriteMessage(read: ReadMessage, masking: Masking): Message {
  // These fields repeat the content in other forms, and would leak it unmasked.
  const { parsed: _parsed, annotations: _annotations, ...message } = structuredClone(read.message);
  for (const call of [
    message.function_call,
    ...(message.tool_calls ?? []).map((toolCall) => toolCall.function),
  ]) {
    delete call?.parsed_arguments;
  }
  for (const part of fieldsOf(read)) {
    const { text } = masking.of(part);
    setAt(
      message,
      part.path,
      part.tool !== undefined && jsonIn(part.text) !== undefined ? quoteBareTokens(text) : text,
    );
  }
  return message;
}

function setAt(target: object, [key = '', ...rest]: MessagePart['path'], text: string): void {
  if (rest.length === 0) Reflect.set(target, key, text);
  else setAt(Reflect.get(target, key) as object, rest, text);
}

const STRING_OR_TOKEN = new RegExp(
  String.raw`"(?:[^"\\]|\\.)*"|[\d.-]{0,24}${TOKEN_PATTERN.source}[\d.]{0,24}`,
  'g',
);

/** A token in the place of a number needs quotes for the arguments to stay JSON. */
function quoteBareTokens(json: string): string {
  return json.replace(STRING_OR_TOKEN, (match) => (match.startsWith('"') ? match : `"${match}"`));
}
