import type { ReplyFormat } from '../chat/token-writer.js';
import type { ChatTurn } from '../chat/turn.js';
import { isObject } from '../platform/json.js';

export type Body = Record<string, unknown>;
export type Provider = 'openai' | 'anthropic';

/** What restoring a reply needs. */
export interface Exchange {
  turn: ChatTurn;
  /** The format of the reply's speech. */
  replyFormat: ReplyFormat;
  /** Notes that the provider wrote this thinking, so that it can go back unchanged. */
  noteThinking(text: string): Promise<void>;
}

/** One provider's API for a chat. */
export interface Format {
  provider: Provider;
  /** The route, after `/v1`. */
  path: string;
  /** The request's field for the transcript. */
  transcript: 'messages' | 'input';
  /** The request's field for the system prompt, if that is no message. */
  system?: 'system' | 'instructions';
  /** Whether the request asks for structured output. */
  wantsJson(request: Body): boolean;
  /** Adds recalled context after the user's own words in a message's content. */
  withContext(content: unknown, context: string): unknown;
  /** Last changes to the masked request. `original` is the client's. */
  finishRequest?(request: Body, original: Body): Body;
  /** Each of these two also stores the exchange, before the reply's end is passed on. */
  restoreReply(reply: Body, exchange: Exchange): Promise<Body>;
  restoreStream(events: AsyncIterable<Body>, exchange: Exchange): AsyncIterable<Body>;
}

/** The value at the end of a path of keys, or undefined. */
export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

export function objectsIn(list: unknown): Body[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

export function isJsonFormat(format: unknown): boolean {
  const type = valueAt(format, 'type');
  return type === 'json_schema' || type === 'json_object';
}

/** A string stays a string, because some servers accept no list of parts. */
export function withTextPart(content: unknown, type: string, text: string): unknown {
  return typeof content === 'string' ? `${content}\n\n${text}` : [...[content].flat(), { type, text }];
}
