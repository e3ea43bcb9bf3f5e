import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { isObject } from '../../platform/json.js';
import {
  isJsonFiller,
  LONGEST_ITEM,
  type JsonItem,
  type Line,
  type Source,
} from '../../platform/text-source.js';
import { plainName } from './table.js';

/** The names under which an object holds a list of messages, memories or conversations. */
const LISTS = new Set(['messages', 'results', 'memories', 'conversations', 'history', 'items', 'data']);

/** No message nests this deep, and each level costs the parser memory. */
const DEEPEST = 1_000;

export const isListName = (name: string): boolean => LISTS.has(plainName(name));

/**
 * Streams the items of a document that is a list, or an object with lists in it. Returns the rest of the document,
 * in which those lists are empty.
 */
export function* jsonItemsOf(source: Source): Generator<JsonItem, JsonItem> {
  const reader = jsonReader(source);
  for (const piece of source.pieces()) yield* reader.write(piece);
  return reader.end();
}

interface JsonReader {
  /** Returns the items that end in this piece. */
  write(piece: Line): JsonItem[];
  /** Returns the rest of the document. */
  end(): JsonItem;
}

/** Does what `jsonItemsOf` does, for a caller that has to wait for its pieces. */
export function jsonReader(source: Pick<Source, 'refusal'>): JsonReader {
  const [tokenizer, outer] = [new Tokenizer(), new TokenParser({ paths: ['$'] })];
  const rest: JsonItem = { line: 0, value: undefined };
  const found: JsonItem[] = [];
  let item: TokenParser | undefined;
  let [line, depth, buffered, lastString, isInList] = [1, 0, 0, '', false];

  outer.onValue = ({ value }) => void (rest.value = value);
  tokenizer.onToken = (parsed) => {
    const { token, value } = parsed;
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > DEEPEST) throw new RangeError();
    if (isInList && (item || token !== TokenType.RIGHT_BRACKET)) {
      if (!item && token === TokenType.COMMA) return;
      (item ??= itemAt(line)).write(parsed);
      return;
    }
    rest.line ||= line;
    isInList = token === TokenType.LEFT_BRACKET && (depth === 1 || (depth === 2 && isListName(lastString)));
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
  return {
    write(piece) {
      const isSkipped = startsLine && isJsonFiller(piece.text);
      startsLine = piece.text.endsWith('\n');
      if (isSkipped) return [];
      line = piece.line;
      buffered += piece.text.length;
      if (buffered > LONGEST_ITEM)
        throw source.refusal(line, `one item is over ${LONGEST_ITEM} characters long`);
      try {
        tokenizer.write(piece.text);
      } catch {
        if (depth > DEEPEST) throw source.refusal(line, `the JSON is nested over ${DEEPEST} levels deep`);
        // The parser's own message is left out, because it quotes the file.
        throw source.refusal(line, 'it is not valid JSON. For one object to a line, give --format jsonl');
      }
      return found.splice(0);
    },
    end() {
      if (!isObject(rest.value) && !Array.isArray(rest.value))
        throw source.refusal(line, 'the JSON breaks off, or is neither a list nor an object');
      return rest;
    },
  };
}
