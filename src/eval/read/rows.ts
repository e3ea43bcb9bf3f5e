import { formatOf } from '../../import/read/items.js';
import { jsonItemsOf } from '../../import/read/json.js';
import {
  isJsonFiller,
  jsonLinesOf,
  linesOf,
  type JsonItem,
  type Source,
} from '../../platform/text-source.js';
import type { Position } from '../../import/report.js';
import { isObject, jsonIn } from '../../platform/json.js';
import { NAMES, valueNamed } from './values.js';

/** One unchecked dialogue, and its position in the file. */
export type Row = Position & { value: unknown };

export function rowsOf(source: Source): Row[] {
  const format = formatOf(source);
  if (format === 'jsonl')
    return [...jsonLinesOf(source)].flatMap((item) => {
      if (item.value === undefined) throw source.refusal(item.line, 'it is not valid JSON');
      return unwrapped(item);
    });
  if (format === 'json') return documentRows(source);
  throw source.refusal(1, 'the file must hold dialogues with questions, as JSON or JSON lines');
}

function documentRows(source: Source): Row[] {
  const reading = jsonItemsOf(source);
  const items: JsonItem[] = [];
  let step = reading.next();
  for (; !step.done; step = reading.next()) items.push(step.value);
  const rest = step.value;
  if (items.length === 0) return unwrapped(rest);
  if (!isDialogue(rest.value)) return items.map(numbered);

  // The list that was streamed is this one dialogue's turns, so it is read again whole.
  const lines = [...linesOf(source)].map(({ text }) => text).filter((text) => !isJsonFiller(text));
  return [{ line: rest.line, value: jsonIn(lines.join('\n')) }];
}

/** A dialogue, a list of them, or an object that holds such a list under any name. */
function unwrapped({ line, value }: JsonItem): Row[] {
  const list =
    isObject(value) && !isDialogue(value)
      ? Object.values(value).find((inner) => Array.isArray(inner) && inner.some(isDialogue))
      : value;
  if (!Array.isArray(list)) return [{ line, value }];
  return list.map((inner: unknown, i) => ({ line, item: i + 1, value: inner }));
}

function numbered(row: JsonItem, index: number, all: readonly JsonItem[]): Row {
  const sharesLine = [all[index - 1], all[index + 1]].some((other) => other?.line === row.line);
  return sharesLine ? { ...row, item: index + 1 } : row;
}

function isDialogue(value: unknown): boolean {
  return isObject(value) && valueNamed(value, NAMES.questions) !== undefined;
}
