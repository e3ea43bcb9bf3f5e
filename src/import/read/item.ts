import type { SetupError } from '../../platform/errors.js';
import type { Position } from '../report.js';
import type { Fields } from './fields.js';

/** The kinds of entry in an app's export that neither the person nor the assistant said. The report counts each kind. */
export type LeftOut =
  | 'empty message'
  | 'hidden message'
  | 'media message'
  | 'replaced message'
  | 'subagent message'
  | 'system message'
  | 'thought'
  | 'tool message';

type Row = ({ fields: Fields } | { fault: string }) & {
  /** A part of the message, such as its thinking, is not among its fields. */
  isShortened?: boolean;
  /** The app's account that the conversation belongs to. */
  account?: string | undefined;
};

export type Found = Row | { leftOut: LeftOut };
export type MessageItem = Position & Row;
export type Item = Position & Found;

/** Is told the name of each field that has a value and is not read. */
export type OnUnread = (name: string) => void;

/** A file of messages, or a zip of such files. */
export interface History {
  /** Returns a function that reads the items from the start each time it is called. */
  open(onUnread: OnUnread): () => Iterable<Item> | AsyncIterable<Item>;
  refusal(line: number, reason: string, file?: string): SetupError;
}

/** Numbers the items that begin on the same line. The first gets a number only if its line is known to hold a list. */
export function numbering(isAlone = true): (item: Item) => Item {
  let [line, count] = [0, 0];
  return (item) => {
    count = item.line === line ? count + 1 : 1;
    line = item.line;
    return count === 1 && isAlone ? item : { ...item, item: count };
  };
}
