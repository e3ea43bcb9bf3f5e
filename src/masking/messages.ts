/** What a message is stored as, whatever its format. */
import { UnreadableMessage } from '../chat/files.js';
import { readMessage } from '../chat/read-message.js';
import type { Part } from '../chat/part.js';
import type { Message } from '../contract/messages.js';
import type { Field } from '../detect/inspection.js';
import { isRoleName } from '../detect/names/everyday.js';
import type { Role } from '../domain/roles.js';
import { invalidField } from '../platform/errors.js';
import { groupBy } from '../platform/lists.js';

/** One string of a chat message that has to be masked. */
export interface MessagePart extends Field {
  /** The tool's name, if the string is the arguments of a tool call. */
  tool?: string | undefined;
}

/** What one side says in a message. Each becomes one memory. */
export interface Utterance extends Pick<Message, 'at' | 'sourceId'> {
  /** The message's position in the request. */
  index: number;
  role: Role;
  /** The content, and the arguments of the tool calls. */
  parts: MessagePart[];
  name: Field | undefined;
}

export interface Utterances {
  utterances: Utterance[];
  /** The types of the parts that are not stored: media, documents and thinking. */
  unstored: string[];
}

/** Reads a caller's messages. One that cannot be read is the caller's fault. */
export function orRefused<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    return refuseUnreadable(error);
  }
}

/** For a `catch`. */
export function refuseUnreadable(error: unknown): never {
  throw error instanceof UnreadableMessage ? invalidField('messages', error.message) : error;
}

export function messagesOf(request: {
  text?: string | undefined;
  messages?: Message[] | undefined;
}): Message[] {
  return request.messages ?? [{ role: 'user', content: request.text }];
}

/**
 * Some formats put a tool's result into the user's message. It is kept apart under the role `tool`, so that it is
 * never read as the user's own words. An empty message has no utterance.
 */
export function utterancesIn(message: Message, index = 0): Utterances {
  const { role, parts, media, extras } = orRefused(() => readMessage(message));
  const { at, sourceId } = message;
  const speaker = parts.find(({ use }) => use === 'name');
  const said = parts.filter(({ use }) => use === 'speech' || use === 'call' || use === 'result');
  const sides = [...groupBy(said, ({ use }) => (use === 'result' && role !== 'function' ? 'tool' : role))]
    .map(([side, own]) => ({ role: side, parts: own.map((part) => partOf(side, part)) }))
    .filter((side) => side.parts.some(({ text, tool }) => tool !== undefined || text.trim() !== ''));
  const utterances = sides.map((side) => ({
    ...side,
    index,
    at,
    sourceId:
      sourceId !== undefined && side.role !== role && sides.length > 1 ? `${sourceId}/tool` : sourceId,
    name: speaker && side.role === role ? nameField(role, String(speaker.value).toWellFormed()) : undefined,
  }));
  return { utterances, unstored: [...media, ...extras] };
}

function partOf(role: Role, { value, tool }: Part): MessagePart {
  const text = typeof value === 'string' ? value.toWellFormed() : JSON.stringify(value);
  return { text, tool, fromModel: role === 'assistant' };
}

/** Only the `name` of a user message is surely a person's name, unless it is a role such as "customer". */
export function nameField(role: Role, name: string): Field {
  return {
    text: name,
    key: '',
    type: role === 'user' && !isRoleName(name) ? 'PERSON' : undefined,
    patternsOnly: role === 'tool' || role === 'function',
  };
}

/** The speaker comes first, so that in a first message they are `[PERSON_1]`. */
export function fieldsOf({ name, parts }: Utterance): Field[] {
  return name ? [name, ...parts] : parts;
}

/** The parts of a message that are stored. */
export function partsOf(message: Message): MessagePart[] {
  return utterancesIn(message).utterances.flatMap(({ parts }) => parts);
}
