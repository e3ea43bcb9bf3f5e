/** The keys, strings and numbers of a tool's data. Each is masked apart, so that the JSON stays valid and no value holds an escape. */
import { TOKEN_PATTERN } from '../domain/tokens.js';
import { isObject, jsonIn } from '../platform/json.js';
import type { Path } from './read-message.js';

export interface JsonText {
  text: string;
  /** The nearest key above a value, which tells detection what the value may be. */
  key?: string;
  isKey?: true;
  /** Within a JSON value: the way from that value to this text. */
  path: Path;
  /** Within JSON that is written as a string: where each position of `text` lies in that string. */
  offsetOf?: (position: number) => number;
}

type Mapping = (text: JsonText) => string;

/** In valid JSON: a brace, a number, or a string with the colon that makes it a key. */
const JSON_TOKEN = /[{}]|-?\d[\d.eE+-]*|("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

export function isJsonText(text: string): boolean {
  return /^\s*[[{]/.test(text) && jsonIn(text) !== undefined;
}

/** A number that the mapping changes becomes a string. */
export function mapJsonValue(value: unknown, map: Mapping, key: string, path: Path = []): unknown {
  if (Array.isArray(value)) return value.map((item, i) => mapJsonValue(item, map, key, [...path, i]));
  if (isObject(value)) {
    // An object such as a Date is sent as its `toJSON()`, so that is what gets masked.
    if (typeof value['toJSON'] === 'function')
      return mapJsonValue(JSON.parse(JSON.stringify(value)), map, key, path);
    return Object.fromEntries(
      Object.entries(value).map(([name, inner]) => [
        map({ text: name, isKey: true, path: [...path, name] }),
        mapJsonValue(inner, map, name, [...path, name]),
      ]),
    );
  }
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  const mapped = map({ text: String(value), key, path });
  return mapped === String(value) ? value : mapped;
}

/** What the mapping leaves alone is copied as it was written, which keeps large numbers exact. */
export function mapJsonText(json: string, map: Mapping): string {
  const keys = [''];
  return json.replace(
    JSON_TOKEN,
    (token, quoted: string | undefined, colon: string | undefined, at: number) => {
      if (token === '{') keys.push('');
      else if (token === '}') keys.pop();
      else {
        const text = quoted === undefined ? token : String(JSON.parse(quoted));
        if (colon) keys[keys.length - 1] = text;
        const offsetOf = quoted === undefined ? offsetsIn(token, at) : offsetsIn(quoted.slice(1), at + 1);
        const mapped = map({
          text,
          path: [],
          offsetOf,
          ...(colon ? { isKey: true } : { key: keys.at(-1) ?? '' }),
        });
        if (mapped !== text) return JSON.stringify(mapped) + (colon ?? '');
      }
      return token;
    },
  );
}

function offsetsIn(escaped: string, start: number): (position: number) => number {
  let offsets: number[] | undefined;
  return (position) => {
    if (!escaped.includes('\\')) return start + position;
    offsets ??= Array.from(escaped.matchAll(/\\u.{4}|\\.|[^]/g), ({ index }) => index);
    return start + (offsets[position] ?? escaped.length);
  };
}

const STRING_OR_TOKEN = new RegExp(
  String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|[\d.-]{0,24}${TOKEN_PATTERN.source}[\d.]{0,24}`,
  'g',
);

/** For JSON that was masked as one text: a token in the place of a number needs quotes. */
export function quoteBareTokens(json: string): string {
  return json.replace(STRING_OR_TOKEN, (match) => (match.startsWith('"') ? match : `"${match}"`));
}
