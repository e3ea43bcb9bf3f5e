import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { isObject } from '../../platform/json.js';
import { isJsonFiller, LONGEST_ITEM, type JsonItem, type Source } from '../../platform/text-source.js';
import { plainName } from './table.js';

/** The names under which an object holds a list of messages, memories or conversations. */
const LISTS = new Set(['messages', 'results', 'memories', 'conversations', 'history', 'items', 'data']);

export const isListName = (name: string): boolean => LISTS.has(plainName(name));

/**
 * Streams the items of a document that is a list, or an object with lists in it. Returns the rest of the document,
 * in which those lists are empty.
 */
export function* jsonItemsOf(source: Source): Generator<JsonItem, JsonItem> {
  const [tokenizer, outer] = [new Tokenizer(), new TokenParser({ paths: ['$'] })];
  const rest: JsonItem = { line: 0, value: undefined };
  const found: JsonItem[] = [];
  let item: TokenParser | undefined;
  let [line, depth, buffered, lastString, isInList] = [1, 0, 0, '', false];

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
      [item, buffered] = [undefined, 0];
    };
    return parser;
  }

  let startsLine = true;
  for (const piece of source.pieces()) {
    const isSkipped = startsLine && isJsonFiller(piece.text);
    startsLine = piece.text.endsWith('\n');
    if (isSkipped) continue;
    line = piece.line;
    buffered += piece.text.length;
    if (buffered > LONGEST_ITEM)
      throw source.refusal(line, `one item is over ${LONGEST_ITEM} characters long`);
    try {
      tokenizer.write(piece.text);
    } catch {
      // The parser's own message is left out, because it quotes the file.
      throw source.refusal(line, 'it is not valid JSON. For one object to a line, give --format jsonl');
    }
    yield* found.splice(0);
  }
  if (!isObject(rest.value) && !Array.isArray(rest.value))
    throw source.refusal(line, 'the JSON breaks off, or is neither a list nor an object');
  return rest;
}
