import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { isObject, jsonIn } from '../../platform/json.js';
import { isFiller, linesOf, LONGEST_ITEM, type Source } from '../../platform/text-source.js';
import { plainName } from './table.js';

/** The names under which an object holds a list of messages, memories or conversations. */
const LISTS = new Set(['messages', 'results', 'memories', 'conversations', 'history', 'items', 'data']);

export const isListName = (name: string): boolean => LISTS.has(plainName(name));

/** `value` is undefined where a line is not JSON. */
export interface JsonItem {
  line: number;
  value: unknown;
}

export function isJsonFiller(text: string): boolean {
  return isFiller(text) || /^\s*\/\//.test(text);
}

export function* jsonLinesOf(source: Source): Iterable<JsonItem> {
  for (const { line, text } of linesOf(source)) {
    // Files that were joined keep their byte order marks, which `trim` takes off.
    if (!isJsonFiller(text)) yield { line, value: jsonIn(text.trim().replace(/,$/, '')) };
  }
}

/**
 * Streams the items of a document that is a list, or an object with lists in it. Returns the rest of the document,
 * in which those lists are empty.
 */
export function* jsonItemsOf(source: Source): Generator<JsonItem, JsonItem> {
  const [tokenizer, outer] = [new Tokenizer(), new TokenParser({ paths: ['$'] })];
  const rest: JsonItem = { line: 0, value: undefined };
  const found: JsonItem[] = [];
  let item: TokenParser | undefined;
  let [line, depth, held, lastString, isInList] = [1, 0, 0, '', false];

  outer.onValue = ({ value }) => void (rest.value = value);
  tokenizer.onToken = (parsed) => {
    const { token, value } = parsed;
    if (isInList && (item || token !== TokenType.RIGHT_BRACKET)) {
      if (!item && token === TokenType.COMMA) return;
      (item ??= itemAt(line)).write(parsed);
      return;
    }
    rest.line ||= line;
    isInList = token === TokenType.LEFT_BRACKET && (depth === 0 || (depth === 1 && isListName(lastString)));
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    if (typeof value === 'string' && token === TokenType.STRING) lastString = value;
    outer.write(parsed);
  };

  function itemAt(start: number): TokenParser {
    const parser = new TokenParser({ paths: ['$'] });
    parser.onValue = ({ value }) => {
      found.push({ line: start, value });
      [item, held] = [undefined, 0];
    };
    return parser;
  }

  let startsLine = true;
  for (const piece of source.pieces()) {
    const isSkipped = startsLine && isJsonFiller(piece.text);
    startsLine = piece.text.endsWith('\n');
    if (isSkipped) continue;
    line = piece.line;
    held += piece.text.length;
    if (held > LONGEST_ITEM) throw source.refusal(line, `one item is over ${LONGEST_ITEM} characters long`);
    try {
      tokenizer.write(piece.text);
    } catch {
      // The parser's own message quotes the text.
      throw source.refusal(line, 'it is not valid JSON. For one object to a line, give --format jsonl');
    }
    yield* found.splice(0);
  }
  if (!isObject(rest.value) && !Array.isArray(rest.value))
    throw source.refusal(line, 'the JSON breaks off, or is neither a list nor an object');
  return rest;
}
