import type { Message, Skipped } from '../contract/messages.js';
import type { Field } from '../detect/inspection.js';
import { isRoleName } from '../detect/names/everyday.js';

/** One string of a chat message that has to be masked. */
export interface MessagePart extends Field {
  /** The string's path within the message. */
  path: (string | number)[];
  /** The tool's name, if the string is the arguments of a tool call. */
  tool?: string;
}

export interface ReadMessage {
  message: Message;
  /** The message's content, and the arguments of its tool calls. */
  parts: MessagePart[];
  name: MessagePart | undefined;
}

export function messagesOf(request: {
  text?: string | undefined;
  messages?: Message[] | undefined;
}): Message[] {
  return request.messages ?? [{ role: 'user', content: request.text }];
}

export function readMessage(message: Message): ReadMessage {
  const { content, refusal, function_call, tool_calls, name, role } = message;
  const parts: MessagePart[] = [];
  const add = (text: string | null | undefined, path: MessagePart['path'], tool?: string): void => {
    if (typeof text === 'string') parts.push({ text, path, ...(tool !== undefined && { tool }) });
  };

  if (typeof content === 'string') add(content, ['content']);
  else
    content?.forEach((part, i) =>
      (['text', 'refusal'] as const).forEach((key) => add(part[key], ['content', i, key])),
    );
  add(refusal, ['refusal']);
  add(function_call?.arguments, ['function_call', 'arguments'], function_call?.name);
  tool_calls?.forEach((call, i) => {
    add(call.function?.arguments, ['tool_calls', i, 'function', 'arguments'], call.function?.name);
    add(call.custom?.input, ['tool_calls', i, 'custom', 'input'], call.custom?.name);
  });

  // Only the `name` of a user message is surely a person's name, unless it is a role such as "customer".
  const isPerson = role === 'user' && !isRoleName(name ?? '');
  const speaker = name
    ? {
        text: name,
        path: ['name'],
        key: '',
        type: isPerson ? 'PERSON' : undefined,
        patternsOnly: role === 'tool' || role === 'function',
      }
    : undefined;
  return { message, parts, name: speaker };
}

/** The speaker comes first, so that in a first message they are `[PERSON_1]`. */
export function fieldsOf({ name, parts }: ReadMessage): MessagePart[] {
  return name ? [name, ...parts] : parts;
}

export function isEmpty({ parts }: ReadMessage): boolean {
  return parts.every(({ text, tool }) => tool === undefined && text.trim() === '');
}

/** The media in these messages, which memveil cannot read. */
export function mediaIn(messages: readonly Message[]): Skipped {
  return messages.flatMap(({ content, audio }, message) => {
    const parts = Array.isArray(content) ? content : [];
    const types = parts
      .filter((part) => part.text === undefined && part.refusal === undefined)
      .map(({ type }) => type);
    return [...types, ...(audio ? ['audio'] : [])].map((type) => ({ message, type }));
  });
}
